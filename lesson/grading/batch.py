"""A class's files, sorted into those that count, with a row for each student."""

from collections import defaultdict
from collections.abc import Mapping

from lesson.exercises import homework
from lesson.exercises.homework import Submission
from lesson.exercises.marking import Code
from lesson.grading import files
from lesson.grading.archive import File
from lesson.grading.scoring import Grade
from lesson.grading.students import Owner, is_receipt, students
from lesson.texts import Texts
from sim.errors import DraftlabError

Content = Submission | Code | DraftlabError


class Batch:
    def __init__(self, found: Mapping[str, File], texts: Texts) -> None:
        self._texts, self._found = texts, found
        self.skipped = [name for name in found if not (files.kind_of(name) or is_receipt(name))]
        self.superseded: list[str] = []
        self.grades: dict[str, Grade] = {}  # by file; final where it cannot be read
        self.work: dict[str, Submission | Code] = {}  # in the others
        self._contents = {name: _read(name, found[name]) for name in filter(files.kind_of, found)}
        self._owners = _believable(students(found), self._contents)
        by_student: dict[object, list[str]] = defaultdict(list)
        for name in self._contents:
            owner = self._owners.get(name)
            by_student[(owner.platform, owner.id) if owner else name].append(name)
        for names in by_student.values():
            self._add_row(names)
        for name in self.skipped:  # or a student who handed in only a PDF would go unnoticed
            if (owner := self._owners.get(name)) and (owner.platform, owner.id) not in by_student:
                by_student[owner.platform, owner.id] = [name]
                said = [texts("cli.grade.not_homework")]
                self.grades[name] = Grade(
                    name, owner.name, homework.MOST_POINTS, [], said, True, owner
                )
        self._point_out_twins()
        self._point_out_odd_rows()

    def _add_row(self, names: list[str]) -> None:
        """For one student's files."""
        *others, name = sorted(names, key=self._rank) if names[1:] else names
        owner, content = self._owners.get(name), self._contents[name]
        grade = Grade(name, owner.name if owner else "", files.points_for(name), owner=owner)
        self.grades[name] = grade
        if others:
            self.superseded += others
            is_latest = all(self._when(other) < self._when(name) for other in others)
            key = f"cli.grade.{'later' if is_latest else 'one'}_counts"
            grade.remarks.append(self._texts(key, files=", ".join(others)))
        if isinstance(content, DraftlabError):
            grade.remarks.append(self._texts.error(content))
            grade.is_graded = True
            return
        self.work[name] = content
        if isinstance(content, Submission):
            grade.student = content.name

    def _when(self, name: str) -> tuple[str, int, tuple[int, ...]]:
        return self._owners[name].attempt, self._owners[name].upload, self._found[name].modified

    def _rank(self, name: str) -> tuple[object, ...]:
        """Within one attempt, a file that can be read is better, and so is the whole homework."""
        (attempt, *later), content = self._when(name), self._contents[name]
        is_readable = not isinstance(content, DraftlabError)
        # A browser names a second download "rule (1).py", which is the longer name.
        return attempt, is_readable, isinstance(content, Submission), later, len(name), name

    def _point_out_twins(self) -> None:
        named = defaultdict(list)
        for name, content in self.work.items():
            if isinstance(content, Submission):
                named[homework.case_of(content.name)].append(name)
        for twins in (each for each in named.values() if len(each) > 1):
            for name in twins:
                other = next(each for each in twins if each != name)
                self.grades[name].remarks.append(self._texts("cli.grade.same_name", file=other))

    def _point_out_odd_rows(self) -> None:
        """Those that a platform's gradebook would not show as they are shown here."""
        if not any(grade.owner for grade in self.grades.values()):
            return
        most = max(grade.max_score for grade in self.grades.values())
        for grade in self.grades.values():
            if not grade.owner:
                grade.remarks.append(self._texts("cli.grade.unowned", file=grade.file))
            elif grade.max_score < most:
                grade.remarks.append(
                    self._texts("cli.grade.code_alone", points=grade.max_score, most=most)
                )


def _read(name: str, file: File) -> Content:
    try:
        return files.read(name, file)
    except DraftlabError as error:
        return error


def _believable(owners: Mapping[str, Owner], contents: Mapping[str, Content]) -> dict[str, Owner]:
    """Other names can look like Canvas's, but then one "student" hands in several people's work."""
    people = defaultdict(set)
    for name, owner in owners.items():
        if owner.platform == "Canvas" and isinstance(content := contents.get(name), Submission):
            people[owner.id].add(homework.case_of(content.name))
    return {name: owner for name, owner in owners.items() if len(people[owner.id]) < 2}
