"""Finds the quantities that a text writes in words, for the coverage to name."""

from __future__ import annotations

import re
from collections.abc import Iterator

import re2

from relcon.documents.lookup.spelling import spelled_at

_SMALL = "two|three|four|five|six|seven|eight|nine|ten"
_ENGLISH = (
    r"eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|dozen"
    rf"|(?:a|one) (?:hundred|thousand|[mb]illion)|(?:one|{_SMALL})[ -]?(?:fold|per ?cent)"
    rf"|one (?:in|of|out of) (?:{_SMALL})"
    r"|(?:a|one)[ -](?:third|quarter|fifth|tenth) of|half (?:of|the|as)|twice (?:as|the)|doubled|tripled|halved"
)
# Words of the other languages that may be numbers, which `spelled_at` then decides.
_OTHERS = (
    r"(?:zwei|drei|vier|f..?nf|sech|sieb|acht|neun|zehn|zw..?lf|zwanzig|hundert|tausend|ein[hu][un][nd]"  # German
    r"|twee|drie|vijf|zes|zeven|negen|twaalf|dertien|dertig|veert|twintig|tachtig|honderd|duizend"  # Dutch
    r"|quat[rot]|cinq|cinc|quin[zch]|quar[ae]nt|soixa|vingt|dieci|veint|trein?t|trent|cua[rt]|[sc]es+[ae]nt"
    r"|set+[ae]nt|o[ci][ht]ent|ottant|nov[ae]nt|dicia|dez[ae]|vent[iou]|\w{2,7}ci?ento)[a-z]*"
    r"|tien|deux|trois|huit|neuf|dix|onze|dou?ze|treize|cent|mille|tr..?s|tre|seis|siete|ocho|nueve|diez|doce|trece"
    r"|catorce|cien|dois|duas|set+e|oito|nove|dez|treze|vinte|cem|undici|dodici|tredici|sedici"
)
_EASTERN = (
    r"百分之|[一二两兩三四五六七八九十][十百千万萬亿億]|[이삼사오육칠팔구][십백]"
    r"|[二两兩三四五六七八九十][一二三四五六七八九个個名人项項次例件倍成家份位]"
)
# A language whose numbers relcon cannot read: by its alphabet, from Greek and Cyrillic to Thai, or by a common word.
_UNKNOWN = (
    r"[\x{370}-\x{e7f}]{2} [\x{370}-\x{e7f}]+ [\x{370}-\x{e7f}]|[\x{e00}-\x{e7f}]{8}"
    r"| (?:och|og|että|ovat|oraz|się|jsou|és|și|için|dengan|untuk|và) "
)
# For RE2, which goes through a long text ten times as fast as Python's engine does.
_CANDIDATE = rf"\b(?:({_ENGLISH})|({_SMALL})|{_OTHERS})\b|{_EASTERN}|({_UNKNOWN})".encode()

# A small number mostly counts what the text itself goes on to list, or has just listed.
_POINTING = r"(?:\b(?:the|these|those|first|last|next|other|following|step|part|les|los)\s|[第这這那]|\d ?)\Z"
_PARTS_OF_A_TEXT = (
    r"\w+(?:-(?!thirds|quarters|fifths)|\s(?:\w+\s)?(?:approache|way|part|step|reason|section|option|thing|point"
    r"|kind|type|method|stage|phase|idea|question|example|caveat|mode|time(?!s (?:\w+er|as|more|less)\b))s\b)"
)


def quantities_in_words(text: str, folded: str) -> Iterator[int]:
    """Where each starts."""
    data, start, passed = folded.encode(errors="replace"), 0, 0
    for found in re2.finditer(_CANDIDATE, data):
        start, passed = start + len(data[passed : found.start()].decode()), found.start()
        if found[1] or found[3]:
            yield start
        elif found[2] or spelled_at(text, start):
            is_pointed_at = re.compile(_POINTING).search(folded, max(start - 12, 0), start)
            if not is_pointed_at and not (found[2] and re.compile(_PARTS_OF_A_TEXT).match(folded, start)):
                yield start
