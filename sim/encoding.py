"""Text files as people really save them."""

import codecs

_SNIFFED_BYTES = 4096
_BYTE_ORDER_MARKS = (  # UTF-32's begins like UTF-16's, so it comes first
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def decoded(data: bytes) -> str:
    """UTF-8, -16 or -32, with or without a byte order mark, or else what Windows calls ANSI."""
    wide = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    if encoding := wide or _unmarked_wide_encoding(data[:_SNIFFED_BYTES]):
        text = data.decode(encoding, "replace")
    else:
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
    # An editor may have added a second mark, or one for the end of the file.
    return text.strip("\ufeff\x00\x1a \t\r\n")


def _unmarked_wide_encoding(start: bytes) -> str | None:
    """Mostly Latin text shows its width by where its zeros fall."""
    zeros = tuple(start[at::4].count(0) > len(start) / 8 for at in range(4))
    return {
        (False, True, False, True): "utf-16-le",
        (True, False, True, False): "utf-16-be",
        (False, True, True, True): "utf-32-le",
        (True, True, True, False): "utf-32-be",
    }.get(zeros)  # type: ignore[arg-type]
