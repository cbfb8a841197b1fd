"""Keeps users' text from acting on a terminal."""

# Control characters, and those that reorder or break a line without showing.
_HIDDEN = (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {point: ascii(chr(point))[1:-1] for point in _HIDDEN}


def printable(text: str) -> str:
    return text if text.isprintable() else text.translate(_ESCAPES)
