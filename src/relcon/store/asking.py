"""Answers a named question, or a user's own SPARQL."""

from __future__ import annotations

import re
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from relcon.model.errors import UsageError, did_you_mean
from relcon.model.values import Foreign, Instant
from relcon.rdf import terms
from relcon.store.backend import Backend, Row, StoreError, Table
from relcon.store.guard import require_read_only

_PARAMETER = r"\$([a-z_]+)"
_PROLOGUE = "".join(f"PREFIX {prefix}: <{namespace}> " for prefix, namespace in terms.PREFIXES.items())


class Question(NamedTuple):
    """A query with `$parameters`. A line whose parameter is not given is left out, and `$now` is the run's time."""

    summary: str
    needs: list[str]
    parameters: list[str]
    template: str

    def query(self, arguments: dict[str, str], at: Instant) -> str:
        for name in arguments.keys() - self.parameters:
            hint = did_you_mean(name, self.parameters) or f"; it takes {', '.join(self.parameters) or 'none'}"
            raise UsageError(f"`{name}` is not a parameter of this question{hint}")
        for name in (*self.needs, *arguments):
            if not arguments.get(name):
                raise UsageError(f"give {name}=VALUE")
        values = {name: terms.literal(text) for name, text in arguments.items()} | {"now": terms.value_term(at)}
        lines = [line for line in self.template.split("\n") if values.keys() >= set(re.findall(_PARAMETER, line))]
        return re.sub(_PARAMETER, lambda found: values[found[1]], "\n".join(lines))


def questions() -> dict[str, Question]:
    found = {}
    for path in sorted(Path(__file__).with_name("questions").glob("*.rq")):
        text = path.read_text(encoding="utf-8")
        parameters = [name for name in dict.fromkeys(re.findall(_PARAMETER, text)) if name != "now"]
        found[path.stem] = Question(text.partition("\n")[0][2:], re.findall("# needs: (.*)", text), parameters, text)
    return found


def ask(store: Backend, query: str, arguments: dict[str, str], at: Instant) -> Table:
    """`query` is the name of a question, or SPARQL in which rc:, prov:, sh:, rdf:, rdfs: and xsd: are declared."""
    known = questions()
    if query in known:
        sparql = _PROLOGUE + known[query].query(arguments, at)
    elif "{" not in query and " " not in query:
        hint = did_you_mean(query, known) or f"; the questions are {', '.join(known)}"
        raise UsageError(f"`{query}` is neither a question nor SPARQL{hint}")
    elif arguments:
        raise UsageError("only a named question takes parameters")
    else:
        sparql = _PROLOGUE + query
        require_read_only(query, _PROLOGUE)
    table = store.query(terms.encode(sparql).decode())
    if table.is_cut:
        raise StoreError(f"the store stopped after {len(table.rows)} rows; narrow the query, or use LIMIT and OFFSET")
    rows = [{column: _canonical(value) for column, value in row.items()} for row in table.rows]
    if query in known:
        rows.sort(key=lambda row: _sort_key(row, table.columns))
    return table._replace(rows=rows)


def _canonical(value: Foreign) -> Foreign:
    """Stores spell the same value differently: `1` for `true`, `60.0` for `60`."""
    return terms.lexical(terms.value_of(*value))


def _sort_key(row: Row, columns: list[str]) -> list[tuple[Any, ...]]:
    values = (terms.value_of(*row[column]) if column in row else "" for column in columns)
    return [(1, value) if isinstance(value, int | Decimal) else (0, str(value)) for value in values]
