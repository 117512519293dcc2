"""A class's files, sorted into those that count, with a row for each."""

from collections import defaultdict
from collections.abc import Mapping

from lesson.exercises import homework
from lesson.exercises.homework import Submission
from lesson.exercises.marking import Code
from lesson.grading import files
from lesson.grading.archive import File
from lesson.grading.scoring import Grade
from lesson.grading.students import Owner, students
from lesson.texts import Texts
from sim.errors import DraftlabError


class Batch:
    def __init__(self, found: Mapping[str, File], texts: Texts) -> None:
        self.skipped = [name for name in found if not files.kind_of(name)]
        self.superseded: list[str] = []
        self.grades: dict[str, Grade] = {}  # by file; final where it cannot be read
        self.work: dict[str, Submission | Code] = {}  # in the others
        owners = students(found)
        for *earlier, name in _attempts(found, owners):
            self.superseded += earlier
            self._open(name, found[name], owners.get(name), texts)
            if earlier:
                why = "whole" if _whole_beats_code(name, earlier, owners) else "later"
                said = texts(f"cli.grade.{why}_counts", files=", ".join(earlier))
                self.grades[name].remarks.insert(0, said)
        self._point_out_twins(texts)

    def _open(self, name: str, file: File, owner: Owner | None, texts: Texts) -> None:
        grade = Grade(name, owner.name if owner else "", files.points_for(name), owner=owner)
        self.grades[name] = grade
        try:
            self.work[name] = content = files.read(name, file)
        except DraftlabError as error:
            grade.remarks, grade.is_graded = [texts.error(error)], True
            return
        if isinstance(content, Submission):
            grade.student = content.name

    def _point_out_twins(self, texts: Texts) -> None:
        named = defaultdict(list)
        for name, content in self.work.items():
            if isinstance(content, Submission):
                named[homework.case_of(content.name)].append(name)
        for twins in (each for each in named.values() if len(each) > 1):
            for name in twins:
                other = next(each for each in twins if each != name)
                self.grades[name].remarks.append(texts("cli.grade.same_name", file=other))


def _attempts(found: Mapping[str, File], owners: Mapping[str, Owner]) -> list[list[str]]:
    """Each student's files, with the one that counts last. A file with no known owner is alone."""
    by_student: dict[object, list[str]] = defaultdict(list)
    for name in filter(files.kind_of, found):
        owner = owners.get(name)
        by_student[(owner.platform, owner.id) if owner else name].append(name)

    def rank(name: str) -> tuple[object, ...]:
        owner = owners[name]
        # A browser names a second download "rule (1).py", which is the longer name.
        return owner.attempt, _is_whole(name), owner.upload, found[name].modified, len(name), name

    return [sorted(names, key=rank) if names[1:] else names for names in by_student.values()]


def _is_whole(name: str) -> bool:
    return files.kind_of(name) == "json"


def _whole_beats_code(name: str, earlier: list[str], owners: Mapping[str, Owner]) -> bool:
    together = all(owners[each].attempt == owners[name].attempt for each in earlier)
    return together and _is_whole(name) and not any(map(_is_whole, earlier))
