"""The named numbers and aligned tables of a log, as sections that hold labelled lines that hold fields."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from relcon.documents.marks import squeeze
from relcon.documents.numbers import numbers_in
from relcon.figures.scales import SECOND, unit_of
from relcon.figures.trees import DataTree, Quantity, quantity, unique
from relcon.model.location import Place

if TYPE_CHECKING:
    from relcon.documents.document import Document
    from relcon.files.structured import Keys

_LONGEST_LINE = 1000
_TITLE = r"\s*(?:[#=*>]+ |-{2,} ?\w|={2,}\w|\[[^\]\d][^\]]*\]\s*$|Benchmark #?\d+:|Running |\$ )"
_STAMP = r"\[?\d{4}-\d\d-\d\d[T ][\d:.,]+Z?\]?\s*(?:-\s*)?(?:\[?(?:INFO|DEBUG|WARNING)\]?[\s:-]*)?"
# A duration that ends its line, as `time` prints it: `1m23.456s` or `1:23.45`.
_CLOCK = (
    r"(?<=\s)(?:(?P<hours>\d{1,3})h)?(?P<minutes>\d{1,4})(?:m ?(?=[\d.]+s)|:(?=\d\d\.))"
    r"(?P<seconds>\d\d?(?:\.\d+)?)s?\s*$"
)
_SETTING = r"([A-Za-z_][\w.-]*)=([A-Za-z][^\s,;]*)"


class _Value(NamedTuple):
    start: int
    end: int
    stop: int  # after its unit
    unit: str
    quantity: Quantity


class _Line(NamedTuple):
    fields: dict[str, Any]
    spans: dict[str, tuple[int, int]]


def log_tree(document: Document) -> DataTree:
    sections: dict[str, dict[str, list[_Line]]] = {}
    title, header, follows_gap = "", "", True
    for match in re.finditer(r"(?m)^.*$", document.text):
        line = re.sub(r"[|│]", " ", match[0][:_LONGEST_LINE])
        line = re.sub(f"^{_STAMP}", lambda stamp: " " * len(stamp[0]), line)
        if not re.search(r"\w", line):
            follows_gap = follows_gap or not line.strip()
            continue
        values = [] if re.match(_TITLE, line) else _values(line)
        if values:
            label, fields = _named(line, values, header)
            spans = {name: (match.start() + one.start, match.start() + one.end) for name, one in fields.items()}
            record = dict(re.findall(_SETTING, line)) | {name: one.quantity for name, one in fields.items()}
            sections.setdefault(title, {}).setdefault(label, []).append(_Line(record, spans))
        elif len(_headings(line)) > 2 and not re.match(_TITLE, line):
            header = line
        elif re.match(_TITLE, line) or follows_gap:
            # `Running ...` under a title is that title's first line.
            is_subtitle = line.startswith("Running") and title and title not in sections
            title, header = title if is_subtitle else squeeze(line).strip("#=*>-[]$: "), ""
        follows_gap = False

    def place(keys: Keys) -> Place:
        if len(keys) < 2:
            return None
        lines = sections[str(keys[0])][str(keys[1])]
        spans = lines[keys[2] if len(keys) > 2 and isinstance(keys[2], int) else 0].spans
        return (document, *spans.get(str(keys[-1]), next(iter(spans.values()))))

    tree = {title: {label: _folded(lines) for label, lines in part.items()} for title, part in sections.items()}
    return DataTree(document.path, tree, place)


def _folded(lines: list[_Line]) -> Any:
    """A line's lone number needs no field name, and a label that occurs once needs no list."""
    records = [line.fields.get("value", line.fields) if len(line.fields) == 1 else line.fields for line in lines]
    return records[0] if len(records) == 1 else records


def _values(line: str) -> list[_Value]:
    """The numbers that stand alone, and not inside a name such as `Sort/1024-8`."""
    found = []
    clock = re.search(_CLOCK, line)
    for written in numbers_in(line[: clock.start()] if clock else line, lambda _: "point"):
        if written.start and line[written.start - 1] not in " \t=:([,$±":
            continue
        unit = re.compile(r" {0,2}(%|[^\W\d]+(?:/\w+)?)(?![\w=:])").match(line, written.end)
        word = unit[1] if unit and (unit_of(unit[1]) or "/" in unit[1] or unit[0] in ("K", "M", "G")) else ""
        stop = unit.end() if unit and word else written.end
        if line[stop : stop + 1] in " \t,;)]/" or line[stop:] == ".":
            value = quantity(f"{written.number.value:f} {word}".strip()) or Quantity(written.number.value)
            found.append(_Value(written.start, written.end, stop, word, value))
    if clock:
        seconds = (int(clock["hours"] or 0) * 60 + int(clock["minutes"])) * 60 + Decimal(clock["seconds"])
        found.append(_Value(clock.start(), clock.end(), clock.end(), "s", Quantity(seconds, SECOND)))
    # In `fib 20   time: [26 us ...]` and `50%  250us`, the first number is part of the label.
    if len(found) > 1 and re.fullmatch(r"\s*(?:[^\s:=]+ )*", line[: found[0].start]):
        is_percentile = found[0].unit == "%" and not line[: found[0].start].strip()
        if is_percentile or (not found[0].unit and re.match(r"\s{2,}[a-z]+:\s", line[found[0].stop :])):
            del found[0]
    return found


def _headings(line: str) -> list[re.Match[str]]:
    return list(re.finditer(r"\S+(?: \S+)*", line))


def _named(line: str, values: list[_Value], header: str) -> tuple[str, dict[str, _Value]]:
    """A line's label, and a name for each number: its own key, the heading above it, or the words after it."""
    label, names = line[: values[0].start], []
    in_table = bool(header) and not re.search(r"[:=]\s*\[?$", label) and len(values) > 1
    for index, value in enumerate(values):
        before = line[values[index - 1].stop if index else 0 : value.start]
        after = line[value.stop : values[index + 1].start if index + 1 < len(values) else None]
        key = re.search(r"([^\W\d][\w/@.-]*(?: [\w/]+)?(?=:)|[^\W\d][\w/@.-]*)\s*[=:]\s*$", before[-60:])
        if key and (index or len(values) > 1) and (index or re.search(r"\w\s*[=:]", after)):
            names.append(key[1])
            label = label if index else label[: label.rindex(key[1])]
        elif before.strip() in ("±", "+/-", "(+/-", "+-"):
            names.append("std")
        elif in_table:
            names.append(_heading_over(header, value))
        else:
            noun = re.match(r" ([^\W\d]+(?:/\w+)?)(?![\w=:])", after)
            names.append(value.unit if "/" in value.unit else noun[1] if noun else "value")
    if names == ["value"] * 3 and label.rstrip().endswith("["):
        names = ["lower", "value", "upper"]  # an estimate inside its interval
    return squeeze(label).strip(":=[( "), dict(zip(unique(names), values, strict=True))


def _heading_over(header: str, value: _Value) -> str:
    def distance(heading: re.Match[str]) -> tuple[int, int]:
        gap = max(heading.start() - value.stop, value.start - heading.end(), 0)
        return gap, min(abs(heading.end() - value.stop), abs(heading.start() - value.start))

    return min(_headings(header), key=distance)[0]
