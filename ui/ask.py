"""Questions. The answer is not sent to the browser until the learner has committed to a guess."""

from collections.abc import Callable, Collection, Mapping
from html import escape

from ui import memory, prose
from ui.language import current_texts
from ui.prose import tag
from ui.views import Action, view


def committed(question: str, allowed: Collection[str], occasion: str = "") -> str | None:
    """The guess that is locked in, if there is one."""
    answer = memory.progress().answer_to(question, occasion)
    return answer.given if answer and answer.given in allowed else None


def recorder(
    question: str, allowed: Collection[str], is_right: Callable[[str], bool], occasion: str = ""
) -> Callable[[Action], None]:
    """Handles a view's two actions: lock a guess, or take it back to ask again."""

    def record(action: Action) -> None:
        given = str(action.get("given"))
        if action.get("again"):
            memory.update(lambda progress: progress.reopened(question))
        elif given in allowed:
            memory.update(lambda p: p.answered(question, given, is_right(given), occasion))

    return record


def choose(
    question: str,
    prompt: str,
    options: Mapping[str, str],
    right: Collection[str],
    *,
    reveal: bool = True,
) -> str | None:
    """One tap commits. With `reveal` off it is a bet, which a later screen settles."""
    given = committed(question, options)
    view(
        "choice",
        key=question,
        texts=["ask"],
        on_action=recorder(question, options, right.__contains__),
        prompt=prompt,
        options=list(options.items()),
        given=given,
        right=list(right) if given and reveal else None,
    )
    return given


def verdict(right: bool, sentence_html: str) -> str:
    word = tag("strong", escape(current_texts()("ask.right" if right else "ask.wrong")))
    css = f"verdict {'good' if right else 'bad'}"
    return tag("p", word, " ", sentence_html, css=css, role="status")


def tell(right: bool, key: str, /, **values: object) -> None:
    prose.show(verdict(right, current_texts().html(key, **values)))
