"""Which columns of a list of records name its rows, and which sets of rows a report may summarise."""

from __future__ import annotations

import re
from itertools import combinations
from typing import Any, NamedTuple

from relcon.documents.numbers import is_missing
from relcon.figures import words
from relcon.figures.addresses import field_of
from relcon.figures.names import tokens, word_of
from relcon.figures.trees import label_text, quantity

_SAMPLE = 40  # rows looked at to tell labels from numbers
_LONGEST_LABEL = 200
_LONGEST_PHRASE = 12
_MOST_KEYS = 5
_MOST_GROUPS = 500
_SERIAL = r"(?<![0-9A-Za-z])(?=[a-f]*\d)[0-9a-f]{7,}(?![0-9A-Za-z])"  # a hash, a UUID or a time stamp


class Labels(NamedTuple):
    texts: dict[str, list[str]]  # each column that says something about its row, with every row's text
    keys: list[str]  # those that an address needs
    is_unique: bool  # whether the keys tell all rows apart


def _is_called(column: str, listed: frozenset[str]) -> bool:
    return any(token.lower() in listed for token in tokens(column))


def repeat_word(column: str) -> str:
    """The word by which a column says that it numbers the repeats of a measurement, if it has one."""
    return next((word_of(token) for token in tokens(column) if token.lower() in words.REPEAT_COLUMNS), "")


def without_repeats(names: list[str]) -> list[str]:
    """Each name without the number of its run. A bare number is one if its like count up, as in `a_1`, `a_2`, `a_3`."""
    found = list(map(_without_repeat, names))
    counting: dict[str, dict[int, int]] = {}
    for at, name in enumerate(found):
        if last := re.fullmatch(r"(.*[-_.])(\d\d?)((?:/[^/]+|\.\w+)?)", name):
            counting.setdefault(last[1] + last[3], {})[at] = int(last[2])
    for stem, numbers in counting.items():
        first = min(numbers.values())
        if first < 2 < len(numbers) and sorted(numbers.values()) == list(range(first, first + len(numbers))):
            for at in numbers:
                found[at] = stem
    return found


def _without_repeat(name: str) -> str:
    """What `seed_1/run2.json` has in common with its like."""
    numbered = re.finditer(r"([A-Za-z]+?)s?[-_ =/]?(\d+)", name)
    for match in reversed([match for match in numbered if match[1].lower() in words.REPEAT_COLUMNS]):
        name = name[: match.start(2)] + name[match.end(2) :]
    return name


def _columns(sample: list[dict[str, Any]]) -> list[str]:
    found: dict[str, None] = {}
    for record in sample:
        for name, value in record.items():
            if isinstance(value, dict):
                is_settings = _is_called(name, words.SETTING_COLUMNS)
                found |= {f"{name}.{key}": None for key, one in value.items() if is_settings or isinstance(one, str)}
            elif not isinstance(value, list):
                found[name] = None
    return list(found)


def _telling(texts: dict[str, list[str]], columns: list[str], keys: list[str]) -> tuple[list[str], int]:
    """The keys, with each further column that tells more rows apart, and how many they then tell apart."""

    def count(chosen: list[str]) -> int:
        return len(set(zip(*(texts[key] for key in chosen), strict=True))) or 1

    distinct = count(keys)
    for column in columns:
        if distinct < len(texts[column]) and len(keys) < _MOST_KEYS and (more := count([*keys, column])) > distinct:
            keys, distinct = [*keys, column], more
    return keys, distinct


def _is_serial(texts: list[str]) -> bool:
    return all(re.search(_SERIAL, text) for text in texts[:_SAMPLE]) and len(set(texts)) * 2 > len(texts)


def _is_incidental(column: str, texts: list[str]) -> bool:
    return _is_called(column, words.NOTE_COLUMNS) or texts.count("") * 2 > len(texts) or _is_serial(texts)


def _keys(
    records: list[dict[str, Any]],
    texts_of: dict[str, list[str]],
    worded: list[str],
    settings: list[str],
    wholes: list[str],
) -> tuple[list[str], int]:
    """As `_telling`, from the worded columns and then the numeric ones. Adds the texts of a column that it takes."""
    keys, distinct = _telling(texts_of, worded, [])
    if keys and distinct < len(records) <= _MOST_GROUPS:
        # A column that crosses with the labels, once each, is what the experiment varied, whatever it is called.
        for column in wholes:
            texts = [label_text(field_of(row, column)) or "" for row in records]
            is_crossed = distinct * len(set(texts)) <= 1.5 * len(records)
            if is_crossed and _telling(texts_of | {column: texts}, [column], keys)[1] == len(records):
                texts_of[column], settings = texts, [column]
                break
    return _telling(texts_of, settings, keys)


def labels_of(records: list[dict[str, Any]]) -> Labels:
    sample = records[:: max(len(records) // _SAMPLE, 1)]
    worded, settings, wholes, is_leading = [], [], [], True
    for position, column in enumerate(_columns(sample)):
        cells = [field_of(record, column) for record in sample]
        texts = [text for cell in cells if (text := label_text(cell)) and not is_missing(text)]
        if not texts or max(map(len, texts)) > _LONGEST_LABEL or re.match(r"\d{4}-\d\d-\d\d[T ]\d", texts[0]):
            continue
        if max(text.count(" ") for text in texts) > _LONGEST_PHRASE:
            continue  # a description
        if any(quantity(text) is None and text.lower().lstrip("-") not in ("inf", "infinity") for text in texts):
            worded.append(column)
            continue
        numbers = [found.value for text in texts if (found := quantity(text))]
        is_axis = position == 0 and column != "value" and numbers == sorted(numbers)
        decimals = sorted(len(text.partition(".")[2]) for text in texts)
        # The steps of a sweep, such as 0.5, 0.75 and 0.875, are not all of one length as measurements are.
        is_sweep = is_axis and decimals[0] < decimals[-1] <= 5 and decimals[0] <= 2
        is_short = (decimals[-1] <= 2 or is_sweep) and len(texts) == len(cells)
        is_leading = is_leading and is_short and (is_axis or len(set(texts)) * 2 <= len(texts))
        is_setting = _is_called(column, words.SETTING_COLUMNS | words.REPEAT_COLUMNS)
        is_varied = (
            not position or "." in column or len(set(texts)) < len(texts) or column.lower() in words.REPEAT_COLUMNS
        )
        is_repeat = _is_called(column, words.REPEAT_COLUMNS) and set(texts) <= set(map(str, range(len(texts))))
        if is_leading or (is_setting and is_varied and (is_short or is_repeat)):  # a row of summaries has no repeat
            settings.append(column)
        if is_short and all(text.isdecimal() for text in texts):
            wholes.append(column)
    worded.sort(key=lambda column: (column.lower() not in words.NAME_COLUMNS, _is_called(column, words.NOTE_COLUMNS)))
    texts_of = {column: [label_text(field_of(row, column)) or "" for row in records] for column in worded + settings}

    # What was varied names a row better than its serial number or its outcome, and lays the rows out in a grid.
    varied = [column for column in worded if not _is_incidental(column, texts_of[column])]
    keys, distinct = _keys(records, texts_of, varied, settings, wholes)
    if len(varied) < len(worded) and (distinct < len(records) or len(keys) < 2):
        keys, distinct = _keys(records, texts_of, worded, settings, wholes)
    if len(records) == 1:
        keys = [column for column in worded if column.lower() in words.NAME_COLUMNS][:1]
    worded = [column for column in worded if not _is_serial(texts_of[column])]  # its pieces are no words
    told = {column: texts for column, texts in texts_of.items() if column in keys or column in worded or "." in column}
    return Labels(told, keys, bool(keys) and distinct == len(records))


def groupings(labels: Labels) -> list[dict[tuple[tuple[str, str], ...], list[int]]]:
    """Ways to gather rows: by all that is not a repeat number, by one label, and by two."""
    steady = [
        key for key in labels.keys if not _is_called(key, words.REPEAT_COLUMNS) and not _is_serial(labels.texts[key])
    ]
    kinds = [
        column
        for column, texts in labels.texts.items()
        if 1 < len(set(texts)) <= len(texts) // 2 and not _is_called(column, words.REPEAT_COLUMNS)
    ][: 2 * _MOST_KEYS]
    choices = [tuple(steady), *combinations(kinds, 1), *combinations(kinds[:_MOST_KEYS], 2)]
    if measures := [column for column in kinds if column.lower() in words.MEASURE_COLUMNS][:1]:
        choices = [tuple(dict.fromkeys((*columns, *measures))) for columns in choices]  # no mean of times and sizes
    found, seen = [], set()
    for columns in filter(None, dict.fromkeys(choices)):
        groups: dict[tuple[str, ...], list[int]] = {}
        for row, texts in enumerate(zip(*(labels.texts[column] for column in columns), strict=True)):
            groups.setdefault(texts, []).append(row)
        partition = tuple((rows[0], rows[-1], len(rows)) for rows in groups.values())
        if len(groups) <= min(_MOST_GROUPS, len(labels.texts[columns[0]]) // 2) and partition not in seen:
            seen.add(partition)
            found.append({tuple(zip(columns, texts, strict=True)): rows for texts, rows in groups.items()})
    return found
