"""A group graph pattern under construction. It knows SPARQL, and nothing of rules."""

from __future__ import annotations

import re
from collections.abc import Container, Hashable, Iterable
from itertools import accumulate, count

from relcon.language.sparql.text import NO_NODE, UNBOUND, either, every, holds, negation
from relcon.model.errors import LimitError

# Every engine holds numbers below this exactly, if they have at most 18 decimals.
_NUMBER_LIMIT = "100000000000000000000.0"
# Oxigraph's time to plan grows with the cube of a group's length.
_MOST_VARIABLES = 20_000
_LONGEST_GROUP = 400
# rdflib parses by recursion, and runs out of stack on deep brackets.
_DEEPEST_EXPRESSION = 3
_LONGEST_EXPRESSION = 600


class NoSolution(Exception):
    """The pattern that is being written can have none. Whoever opened it leaves it out."""


class Draft:
    """What all the patterns of one query share."""

    def __init__(self, rule: str, focus: tuple[str, ...], held: Container[str] | None) -> None:
        self.rule = rule
        self.held = held  # the classes and properties of the graph; None if the query is for any graph
        self.focus = focus  # SHACL wants its pre-bound variable in every subquery
        self.guards: dict[str, None] = {}  # patterns that have a solution if a value is past what the engine can hold
        self._numbers = count(1)

    def fresh(self) -> str:
        number = next(self._numbers)
        if number > _MOST_VARIABLES:
            raise self.too_large()
        return f"?v{number}"

    def too_large(self) -> LimitError:
        return LimitError(f"rule `{self.rule}` is too large for a SPARQL query once its definitions are written out")

    def select(self, variables: Iterable[str], where: str, aggregates: Iterable[str] = ()) -> str:
        """DISTINCT also makes rdflib check a subquery's rows against those that it is joined with."""
        keys, computed = " ".join(dict.fromkeys([*self.focus, *variables])), " ".join(aggregates)
        grouping = f" GROUP BY {keys}" if keys and computed else ""
        return f"SELECT DISTINCT {f'{keys} {computed}'.strip() or f'(1 AS {self.fresh()})'} WHERE {where}{grouping}"

    def cannot_match(self, subject: str, path: str, value: str) -> bool:
        needed = value if path == "a" else path
        return NO_NODE in (subject, value) or (self.held is not None and needed[0] == "<" and needed not in self.held)

    def guard_exact(self, pattern: str, number: str) -> None:
        self.guards[f"{{ {pattern}FILTER({negation(is_exact(number))}) }}"] = None


def is_exact(number: str) -> str:
    return holds(f"ABS({number}) < {_NUMBER_LIMIT}")


def is_variable(term: str) -> bool:
    return term.startswith("?")


class Pattern:
    """Each method adds to the pattern. A term is a variable or a constant; a condition is never an error."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.bound: set[str] = set()  # variables that every solution binds, if only to NO_NODE
        self.present: set[str] = set()  # variables that are never missing
        # Three stages, each free of what later ones bind. A join planner wants the plain triple patterns together,
        # and Oxigraph's reads the whole of a table again for each step that follows it.
        self._triples: list[str] = []
        self._steps: list[str] = []
        self._from_tables: list[str] = []
        self.computed: set[str] = set()  # the variables that the last two stages bind
        self._tabled: set[str] = set()  # those of the last
        self._filters: dict[str, None] = {}
        self._known: dict[Hashable, str] = {}
        self._doubts: list[str] = []

    def is_present(self, term: str) -> bool:
        return term in self.present if is_variable(term) else term != NO_NODE

    def is_bound(self, term: str) -> bool:
        return term in self.bound or not is_variable(term)

    def has(self, term: str) -> str:
        if self.is_present(term):
            return "true"
        if term in (NO_NODE, UNBOUND):
            return "false"
        return f"!sameTerm({term}, {NO_NODE})" if term in self.bound else f"BOUND({term})"

    def triple(self, subject: str, path: str, value: str) -> None:
        if self.draft.cannot_match(subject, path, value):
            raise NoSolution
        variables = {term for term in (subject, value) if is_variable(term)}
        line = f"{subject} {path} {value} ."
        if self._known.get(line):
            return
        if variables & self.computed:
            self.join(line, variables)
        else:
            self._triples.append(line)
            self.bound |= variables
        self.present |= variables
        self._known[line] = "true"

    def field(self, subject: str, path: str, into: str | None = None) -> str:
        """The one value of a field. Solutions without it are dropped."""
        known = self._known.get((subject, path))
        if into is None and known is not None and self.is_present(known) and self.is_bound(known):
            return known
        value = self._known[subject, path] = into or self.draft.fresh()
        self.triple(subject, path, value)
        return value

    def optional(self, subject: str, path: str) -> str:
        """The one value of a field, or unbound."""
        if self.draft.cannot_match(subject, path, ""):
            return UNBOUND
        if (subject, path) not in self._known:
            value = self._known[subject, path] = self.draft.fresh()
            self.extend(f"OPTIONAL {{ {subject} {path} {value} }}", value)
        return self._known[subject, path]

    def exists(self, subject: str, path: str, value: str) -> str:
        line = f"{subject} {path} {value} ."
        if self.draft.cannot_match(subject, path, value):
            return "false"
        return self._known.get(line) or f"EXISTS {{ {line} }}"

    def extend(self, line: str, *variables: str, is_table: bool = False) -> None:
        """A step that keeps every solution, and gives new variables."""
        if len(self._steps) + len(self._from_tables) > _LONGEST_GROUP:
            raise self.draft.too_large()
        self.computed.update(variables)
        if is_table or (self._tabled and not self._tabled.isdisjoint(re.findall(r"\?v\d+", line))):
            self._from_tables.append(line)
            self._tabled.update(variables)
        else:
            self._steps.append(line)

    def join(self, line: str, variables: Iterable[str]) -> None:
        """A step that binds `variables` in every solution, and may drop some."""
        self._record_doubts()
        new = set(variables) - self.bound
        self.extend(line, *new)
        self.bound |= new

    def bind(self, expression: str, present: bool = False) -> str:
        if expression not in self._known:
            self._known[expression] = self.draft.fresh()
            self.assign(self._known[expression], expression, present)
        return self._known[expression]

    def assign(self, variable: str, expression: str, present: bool = False) -> None:
        self.extend(f"BIND({expression} AS {variable})", variable)
        if present:
            self.present.add(variable)

    def anchor(self, term: str) -> str:
        """The term in a form that may stand in a triple pattern."""
        if term == UNBOUND:
            return NO_NODE
        if self.is_bound(term):
            return term
        return self.node(term, self.is_present(term))

    def node(self, expression: str, present: bool = False) -> str:
        """A variable that is NO_NODE where the expression has no value."""
        variable = self.bind(f"COALESCE({expression}, {NO_NODE})", present)
        self.bound.add(variable)
        return variable

    def shallow(self, condition: str) -> str:
        """The condition, under a name if it has grown deep or long."""
        depths = accumulate(1 if bracket in "({" else -1 for bracket in re.findall("[(){}]", condition))
        if len(condition) <= _LONGEST_EXPRESSION and max(depths, default=0) <= _DEEPEST_EXPRESSION:
            return condition
        return self.bind(condition, present=True)

    def filter(self, condition: str) -> None:
        if condition == "false":
            raise NoSolution
        if condition != "true":
            self._record_doubts()
            self._filters[condition] = None

    def keep_present(self, term: str) -> str:
        self.filter(self.has(term))
        if is_variable(term) and term != UNBOUND:
            self.present.add(term)
        return term

    def doubt(self, premises: list[str], number: str) -> None:
        """Where the premises hold, `number` must have come out. An overflow would otherwise read as missing."""
        self._doubts.append(every([*premises, negation(is_exact(number))]))

    def _record_doubts(self) -> None:
        """Called before each step that could drop the very solution that overflowed."""
        if self._doubts:
            self.draft.guards[self._written(either(self._doubts))] = None
            self._doubts.clear()

    def _written(self, *filters: str) -> str:
        lines = [
            *self._triples,
            *self._steps,
            *self._from_tables,
            *(f"FILTER({condition})" for condition in (*self._filters, *filters)),
        ]
        return "{\n" + "".join(f" {part}\n" for line in lines for part in line.split("\n")) + "}"

    def text(self) -> str:
        self._record_doubts()
        return self._written()
