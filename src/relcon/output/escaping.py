"""Makes the characters of users' text visible that would otherwise act on a terminal or break a document."""

# Control characters, those that reorder or break a line without showing, and the two more that XML cannot hold.
HIDDEN = (
    *range(0x20),
    *range(0x7F, 0xA0),
    *(0x061C, 0x200B, 0x200E, 0x200F, 0xFEFF),
    *range(0x2028, 0x202F),
    *range(0x2066, 0x206A),
    *(0xFFFE, 0xFFFF),
)
_ESCAPES = {point: ascii(chr(point))[1:-1] for point in HIDDEN}


def printable(text: str) -> str:
    if text.isprintable():
        return text
    # A file name that is not UTF-8 arrives with lone surrogates.
    return text.translate(_ESCAPES).encode("utf-8", "backslashreplace").decode()
