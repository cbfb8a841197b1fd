"""Variables, and the subqueries that stand in for the correlated ones that SPARQL lacks.

A subquery sees no outer variable. So it is a table: it gives each outer variable that it mentions (its keys) a domain
of its own, has at most one row for each combination of keys, and is joined on them. A domain need only cover the values
that the outer query can give, so a node's is its whole class, and a query does not double with each level of nesting.
Outer conditions that speak only of a table's keys are repeated in it, which keeps two keys from making a product.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, Self

from relcon.language import ir
from relcon.language.sparql.pattern import Draft, NoSolution, Pattern
from relcon.language.sparql.text import NO_NODE, iri
from relcon.model.schema import Schema
from relcon.model.values import Instant

# Oxigraph's time to plan doubles with each aggregate inside another.
_DEEPEST_TABLE = 14


class Closure(NamedTuple):
    expr: ir.Expr
    scope: Scope


class Variable(NamedTuple):
    """A loop's variable, or a node given to a definition. It ranges over its class, or with none over `collection`."""

    term: str
    kind: str | None
    collection: Closure | None = None
    optional: bool = False


class Argument(NamedTuple):
    """An argument that each subquery computes again. `term` is what it was where the call is."""

    term: str
    value: Closure


Scope = dict[str, Variable | Argument]


class Vocabulary:
    """The schema and the program, with what has been worked out about them."""

    def __init__(self, schema: Schema, program: ir.Program, now: Instant | None) -> None:
        self.schema = schema
        self.program = program
        self.now = now
        self.failures: dict[str, ir.Expr] = {}
        self._free: dict[int, tuple[ir.Expr, list[str]]] = {}

    def class_iri(self, kind: str | None) -> str:
        return iri(self.schema[kind or ""].iri)

    def field_iri(self, kind: str | None, name: str) -> str:
        return iri(self.schema[kind or ""].fields[name].iri)

    def free(self, expr: ir.Expr) -> list[str]:
        # By identity, since hashing an expression walks all of it. The entry keeps its expression alive.
        if id(expr) not in self._free:
            self._free[id(expr)] = expr, sorted(ir.free_variables(expr))
        return self._free[id(expr)][1]

    def variables(self, expr: ir.Expr, scope: Scope) -> Iterator[str]:
        """The query's variables on which an expression depends."""
        for name in self.free(expr):
            meaning = scope[name]
            yield from [meaning.term] if isinstance(meaning, Variable) else self.variables(*meaning.value)


class Block(Pattern, ABC):
    """A pattern that needs nothing from outside."""

    def __init__(self, draft: Draft, words: Vocabulary) -> None:
        super().__init__(draft)
        self.words = words
        self.keys: dict[str, Variable] = {}
        self.tables_used = 0
        # Cheap conditions that this block or one around it demands, each with its variables.
        self._narrowing: list[tuple[set[str], Closure]] = []
        self._depth = 0

    @abstractmethod
    def value(self, expr: ir.Expr, scope: Scope) -> str:
        """A single value as a term. Every solution is kept."""

    @abstractmethod
    def members(self, expr: ir.Expr, scope: Scope, into: str) -> None:
        """Give a solution for each member, as `into`; if that is bound already, keep the solutions where it is one.

        A single value is a set of one or none. A member may come more than once.
        """

    @abstractmethod
    def demand(self, condition: ir.Expr, scope: Scope) -> None:
        """Keep the solutions in which a condition holds. One may come more than once."""

    def inner(self) -> Self:
        if self._depth == _DEEPEST_TABLE:
            raise self.draft.too_large()
        block = type(self)(self.draft, self.words)
        block._narrowing, block._depth = self._narrowing.copy(), self._depth + 1
        return block

    def state(self, variable: Variable) -> str:
        """Make a variable available, as a key if it comes from outside."""
        term = variable.term
        if term not in self.bound:
            if variable.kind is None:
                assert variable.collection is not None
                self.members(*variable.collection, term)
            elif variable.optional:
                either = (
                    f"{{ {{ {term} a {self.words.class_iri(variable.kind)} }} UNION {{ BIND({NO_NODE} AS {term}) }} }}"
                )
                self.join(f"{{ {self.draft.select([term], either)} }}", [term])
            else:
                self.triple(term, "a", self.words.class_iri(variable.kind))
            self.keys[term] = variable
        return term

    def loop(
        self,
        sources: Iterable[ir.Source],
        conditions: Iterable[ir.Expr],
        scope: Scope,
        named: dict[str, str] | None = None,
    ) -> Scope:
        """Give a solution for each combination. `named` chooses the terms of some variables."""
        for source in sources:
            name, kind = source.variable.name, source.variable.type.kind
            term, tables = (named or {}).get(name) or self.draft.fresh(), self.tables_used
            self.members(source.collection, scope, term)
            scope = scope | {name: Variable(term, kind, Closure(source.collection, scope))}
            if kind is not None and self.tables_used == tables and not isinstance(source.collection, ir.Extent):
                self._remember(ir.Member(ir.BOOLEAN, source.variable, source.collection), scope)
        for condition in sorted(conditions, key=_may_need_table):
            self.narrow(condition, scope)
        return scope

    def narrow(self, condition: ir.Expr, scope: Scope) -> None:
        """Demand a condition, and if it is cheap, spare later tables the keys that it rules out."""
        tables = self.tables_used
        self.demand(condition, scope)
        if self.tables_used == tables:
            self._remember(condition, scope)

    def _remember(self, condition: ir.Expr, scope: Scope) -> None:
        self._narrowing.append((set(self.words.variables(condition, scope)), Closure(condition, scope)))

    def _cover(self, keys: dict[str, Variable], outer: Block) -> None:
        """The last step of an inner block: state all its keys, and relate them as the outer block does."""
        for variable in keys.values():
            self.state(variable)
        self._narrowing = []
        for variables, condition in outer._narrowing:
            if len(variables) > 1 and variables <= keys.keys():
                self.demand(*condition)

    def table(self, rows: Self, *aggregates: str, distinct: Iterable[str] = ()) -> list[str]:
        """Join the aggregates of an inner block, or with none, a mark that it has a row. Give their variables.

        They are unbound where it has no row. With `distinct`, rows that agree on those variables count once.
        """
        keys = rows.keys.copy()
        rows._cover(keys, self)
        results = [self.draft.fresh() for _ in aggregates or [1]]
        if aggregates:
            found = f"{{ {self.draft.select([*keys, *distinct], rows.text())} }}" if distinct else rows.text()
            query = self.draft.select(keys, found, map("({} AS {})".format, aggregates, results))
        else:
            rows.assign(results[0], "1")
            query = self.draft.select([*keys, *results], rows.text())
        if not rows.computed.isdisjoint(keys):
            # rdflib hands the outer values to an OPTIONAL, and lets a BIND overwrite them. A join makes it compare.
            query = f"BIND(1 AS {self.draft.fresh()}) {{ {query} }}"
        self._use(keys)
        self.tables_used += 1
        self.extend(f"OPTIONAL {{ {query} }}", *results, is_table=True)
        return results

    def _use(self, keys: dict[str, Variable]) -> None:
        for variable in keys.values():
            self.state(variable)

    def alternatives(self, fillers: Iterable[Callable[[Self], None]], into: str) -> None:
        """Join the union of inner blocks, each of which binds the variable `into`."""
        branches, keys = [], dict[str, Variable]()
        for fill in fillers:
            with suppress(NoSolution):
                fill(branch := self.inner())
                branches.append(branch)
                keys |= branch.keys
                self.tables_used += branch.tables_used
        if not branches:
            raise NoSolution
        for branch in branches:
            branch._cover(keys, self)
        union = " UNION ".join(branch.text() for branch in branches)
        self._use(keys)
        self.join(f"{{ {self.draft.select([*keys, into], f'{{ {union} }}')} }}", [into])
        self.present.add(into)


def _may_need_table(condition: ir.Expr) -> bool:
    return any(isinstance(part, ir.Fold | ir.Call | ir.Fails | ir.The) for part in ir.walk(condition))
