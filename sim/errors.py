"""The one error type that reaches users."""


class DraftlabError(Exception):
    """A problem the user can understand.

    `code` names a sentence in assets/texts/*/errors.toml and `values` fill its placeholders, so
    code that knows nothing about languages can still fail in the user's own.
    """

    def __init__(self, code: str, **values: object) -> None:
        super().__init__(code, values)
        self.code = code
        self.values = values


def first_line(error: Exception) -> str:
    """Of another library's error, to quote in one of ours."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
