"""A profile in the form that runs: two code objects, and what reports say about it."""

from types import CodeType
from typing import TYPE_CHECKING, Any, NamedTuple

from relcon.model.errors import ProfileError
from relcon.model.graph import Graph
from relcon.model.node import Node
from relcon.model.report import ProfileId
from relcon.model.rules import CodeInfo, RowInfo, RuleInfo
from relcon.model.schema import Schema
from relcon.model.values import Instant

if TYPE_CHECKING:
    from relcon.profile.source import ProfileSource


class Compiled(NamedTuple):
    """Only types that `marshal` can store."""

    identity: tuple[str, str, str]
    lineage: tuple[str, ...]
    folders: tuple[str, ...]
    needs_shacl: bool
    append_only: bool
    reads: dict[str, str]  # see `facts_read`
    static_code: CodeType
    graph_code: CodeType


class Profile:
    def __init__(self, compiled: Compiled, source: "ProfileSource | None" = None) -> None:
        self.compiled = compiled
        self.identity = ProfileId(*compiled.identity)
        self.lineage = compiled.lineage
        self.folders = compiled.folders
        self.needs_shacl = compiled.needs_shacl
        self.append_only = compiled.append_only
        self._source = source
        self._globals: dict[str, Any] = {}
        exec(compiled.static_code, self._globals)
        self.schema: Schema = self._globals["SCHEMA"]
        self.classes: dict[str, type[Node]] = self._globals["CLASSES"]
        self.rules: dict[str, RuleInfo] = self._globals["RULES"]
        self.codes: dict[str, CodeInfo] = self._globals["CODES"]
        self.tables: dict[str, tuple[RowInfo, ...]] = self._globals["TABLES"]
        # How reports list the shapes: the topmost class under each (predicate, code).
        self.shape_predicates: dict[tuple[str, str], str] = self._globals["SHAPE_PREDICATES"]

    def new_graph(self, at: Instant) -> Graph:
        graph = Graph(self.schema, at)
        self.bind(graph)
        return graph

    def bind(self, graph: Graph) -> None:
        """Give a graph this profile's code, with no index built and no derived field remembered."""
        graph.on_rollback.clear()
        graph.compiled = self._globals | {"graph": graph}
        exec(self.compiled.graph_code, graph.compiled)

    @property
    def source(self) -> "ProfileSource":
        """Its shapes and typed rules, read again if it came from the cache."""
        if self._source is None:
            from relcon.profile.source import read_profile

            self._source = read_profile(self.folders[-1])
        if self._source.identity != self.identity:
            raise ProfileError(f"profile `{self.identity.id}` changed while it was in use")
        return self._source


def compile_profile(source: "ProfileSource") -> Profile:
    from relcon.language.python.module import generate
    from relcon.profile.interface_check import check_interfaces
    from relcon.profile.reads import facts_read

    check_interfaces(source)
    name = f"<profile {source.identity.id}>"
    try:
        static_code, graph_code = (compile(text, name, "exec") for text in generate(source.schema, source.program))
    except (RecursionError, MemoryError, SyntaxError) as error:
        # Python allows 20 nested loops and 100 levels of brackets.
        raise ProfileError(f"a rule of `{source.identity.id}` is nested too deeply to compile: {error}") from None
    identity = source.identity.id, source.identity.version, source.identity.sha256
    needs_shacl = bool(source.uncompiled)
    reads = facts_read(source.schema, source.program)
    compiled = Compiled(
        identity, source.lineage, source.folders, needs_shacl, source.append_only, reads, static_code, graph_code
    )
    return Profile(compiled, source)
