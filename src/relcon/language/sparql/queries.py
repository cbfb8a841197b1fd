"""The queries of a profile's rules, and how to read their answers.

They are plain SPARQL 1.1 over the default graph, which holds one release or mission and no value that breaks its
shape.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import unquote

from relcon.language import ir
from relcon.language.scope import negated
from relcon.language.sparql import folds, times
from relcon.language.sparql.blocks import Scope, Vocabulary
from relcon.language.sparql.expressions import Lowering
from relcon.language.sparql.pattern import Draft, NoSolution
from relcon.language.sparql.text import NO_NODE, string
from relcon.model.errors import LimitError
from relcon.model.rules import Outcome, Violation
from relcon.model.schema import RC, Schema
from relcon.model.values import Instant

# Runs a SELECT. A row maps the name of each bound variable to an IRI or to a literal's text.
Select = Callable[[str], Iterable[Mapping[str, str]]]

PAST_LIMIT = (
    "meets a number of 10^20 or more, a number with more than 18 decimals, or an instant or a regular expression "
    "that the SPARQL engine cannot hold"
)
# Completes a query, from the block, the scope and the variables of a rule's loops.
_Finish = Callable[[Lowering, Scope, list[str]], str]
_TERMS_IN_USE = ("SELECT DISTINCT ?term WHERE { ?s ?term ?o }", "SELECT DISTINCT ?term WHERE { ?s a ?term }")
_BACKSLASH = string(r"[\\]")
_READERS: dict[str, Callable[[str], Any]] = {
    "number": Decimal,
    "instant": Instant.parse,
    "duration": times.read_duration,
    "boolean": lambda text: text in ("true", "1"),
}


class Query(NamedTuple):
    text: str
    guards: tuple[str, ...]  # if one of these queries has a row, the engine cannot answer `text` exactly
    rule: str

    def demand_exact(self, select: Select) -> None:
        if any(list(select(guard)) for guard in self.guards):
            raise LimitError(f"rule `{self.rule}` {PAST_LIMIT}; the native validator has no such limit")

    def rows(self, select: Select) -> Iterable[Mapping[str, str]]:
        self.demand_exact(select)
        return select(self.text)


class RuleQueries:
    """Without `now`, the time is the graph's `rc:runTime`.

    With `select`, the queries are for the graph that it reads. They leave out each part that needs a class or a
    property which that graph lacks, since planning such a part is most of an engine's work.
    """

    def __init__(
        self, schema: Schema, program: ir.Program, now: Instant | None = None, select: Select | None = None
    ) -> None:
        self.rules = program.rules
        self._words = Vocabulary(schema, program, now)
        self._held = select and {f"<{row['term']}>" for query in _TERMS_IN_USE for row in select(query)}
        self.constraint = cache(self._constraint)

    def _written(self, name: str, finish: _Finish, focus: tuple[str, ...] = ()) -> Query:
        rule, draft = self.rules[name], Draft(name, focus, self._held)
        block = Lowering(draft, self._words)
        try:
            scope = block.loop(rule.sources, rule.conditions, {})
            text = finish(block, scope, [scope[source.variable.name].term for source in rule.sources])
        except NoSolution:
            # rdflib takes a bare `false` for no filter at all.
            return Query(draft.select(["?value"], "{ FILTER(1 = 0) }"), (), name)
        start = " ".join(["SELECT", *focus, "(1 AS ?limit) WHERE"])
        return Query(text, tuple(dict.fromkeys(f"{start} {_renumbered(one)} LIMIT 1" for one in draft.guards)), name)

    def checked(self, name: str) -> Query:
        """At most one row, in which ?checked is the number of combinations that a rule applies to."""

        def finish(block: Lowering, _: Scope, variables: list[str]) -> str:
            combinations = f"{{ {block.draft.select(variables, block.text())} }}"
            return block.draft.select([], combinations, ["(COUNT(*) AS ?checked)"])

        return self._written(name, finish)

    def findings(self, name: str, index: int) -> Query:
        """A row for each combination that fails one `require`. `violations` reads them."""

        def finish(block: Lowering, scope: Scope, variables: list[str]) -> str:
            block.narrow(negated(self.rules[name].requirements[index].condition), scope)
            columns = _columns(self.rules[name], index)
            for column, expr in columns.items():
                term = folds.listed(block, expr, scope) if expr.type.many else block.value(expr, scope)
                block.assign(f"?{column}", term)
            return block.draft.select([*variables, *(f"?{one}" for one in columns)], block.text())

        return self._written(name, finish)

    def _constraint(self, name: str, index: int, for_shacl: bool = True) -> Query:
        """One `require` as a SHACL-SPARQL constraint. It judges the whole graph, whatever $this is.

        ?value is the subject, or the first variable if that is missing. The other columns are for a message.
        Unless it is `for_shacl` it has neither those nor $this, and so shares most guards with the other queries.
        """
        rule = self.rules[name]
        requirement = rule.requirements[index]

        def finish(block: Lowering, scope: Scope, variables: list[str]) -> str:
            block.narrow(negated(requirement.condition), scope)
            subject = block.value(requirement.subject, scope)
            if not block.is_present(subject):
                subject = block.bind(f"IF({block.has(subject)}, {subject}, {variables[0]})")
            block.assign("?value", subject)
            texts = {}
            if for_shacl:
                texts = {side: block.value(expr, scope) for side, expr in shown_sides(rule, index).items()}
                texts["name"] = _name_of(block, subject)
            for label, term in texts.items():
                # pySHACL puts the text into a message by a regular expression, which a backslash would break.
                block.assign(f"?{label}", f'COALESCE(REPLACE(STR({term}), {_BACKSLASH}, "%5C"), "nothing")')
            return block.draft.select(["?value", *(f"?{label}" for label in texts)], block.text())

        return self._written(name, finish, ("$this",) if for_shacl else ())

    def violations(self, name: str, index: int, select: Select, node_at: Callable[[str], Any]) -> list[Violation]:
        """Run `findings`. `node_at` gives the node that has an IRI."""
        rule = self.rules[name]
        columns, texts = _columns(rule, index), len(rule.requirements[index].values)
        found = []
        for row in self.findings(name, index).rows(select):
            subject, first, at, *rest = (_read(row.get(column), expr.type, node_at) for column, expr in columns.items())
            found.append(Violation(name, index, subject, first, at, tuple(rest[:texts]), tuple(rest[texts:])))
        return found

    def run(self, select: Select, failures: Callable[[str, int], list[Violation]]) -> Outcome:
        """Run every rule that `given` allows. `failures` gives the violations of one `require`."""
        outcome, unproven = Outcome([], [], {}, [], {}), set[str]()
        for name, rule in self.rules.items():
            if not unproven.isdisjoint(rule.info.given):
                unproven.add(name)
                continue
            outcome.checked[name] = sum(int(row["checked"]) for row in self.checked(name).rows(select))
            for index in range(len(rule.requirements) if outcome.checked[name] else 0):
                if found := failures(name, index):
                    outcome.violations.extend(found)
                    unproven.add(name)
        return outcome


def shown_sides(rule: ir.Rule, index: int) -> dict[str, ir.Expr]:
    """Which of ?observed and ?expected a constraint gives."""
    texts = rule.info.requirements[index]
    places = {"observed": texts.observed, "expected": texts.expected}
    values = {side: rule.requirements[index].values[place] for side, place in places.items() if place is not None}
    return {side: value for side, value in values.items() if not value.type.many}


def _name_of(block: Lowering, node: str) -> str:
    """The name under which a node is reported: its own, or that of the nearest owner that has one."""
    named, nearer, name = (block.draft.fresh() for _ in range(3))
    owner, called = f"<{RC}nodeOwner>", f"<{RC}nodeName>"
    passed_over = f"{node} {owner}* {nearer} . {nearer} {called} [] ; {owner}+ {named}"
    found = f"{node} {owner}* {named} . {named} {called} {name} FILTER NOT EXISTS {{ {passed_over} }}"
    block.extend(f"OPTIONAL {{ {found} }}", name)
    return name


def _columns(rule: ir.Rule, index: int) -> dict[str, ir.Expr]:
    requirement = rule.requirements[index]
    return {
        "subject": requirement.subject,
        "first": rule.sources[0].variable,
        "at": requirement.at,
        **{f"shown{number}": value for number, value in enumerate(requirement.values)},
        **{f"because{number}": nodes for number, nodes in enumerate(requirement.because)},
    }


def _renumbered(pattern: str) -> str:
    """Rules that use one definition then have the same guard for it, which is run once."""
    numbers: dict[str, int] = {}

    def renumber(found: re.Match[str]) -> str:
        return f"?v{numbers.setdefault(found[1], len(numbers) + 1)}" if found[1] else found[0]

    return re.sub(r"<[^\s>]*>|(\?v\d+)", renumber, pattern)


def _read(text: str | None, type: ir.Type, node_at: Callable[[str], Any]) -> Any:
    read = node_at if type.base == "node" else _READERS.get(type.base, str)
    if type.many:
        return frozenset(read(unquote(member[1:])) for member in (text or "").split())
    return None if text is None or (type.base == "node" and f"<{text}>" == NO_NODE) else read(text)
