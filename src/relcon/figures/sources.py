"""The data files of a bundle, read on demand and looked up by address."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from relcon.documents.reader import extension_of
from relcon.figures import words
from relcon.figures.addresses import ALL, Resolver, field_of, split
from relcon.figures.arithmetic import Summed, addresses, evaluate, slack
from relcon.figures.logs import log_tree
from relcon.figures.records import DataFile, Evidence, Expression, Figure, NamedValue, Source, Tie, Unread
from relcon.figures.trees import DataTree, quantity, tree_of, truth
from relcon.model.errors import InputError, LimitError, did_you_mean
from relcon.model.limits import MIB

if TYPE_CHECKING:
    from relcon.figures.long_columns import LongColumns

_LOGS = ("log", "txt", "out")
_DATA = ("csv", "tsv", "tab", "json", "jsonl", "ndjson", "yaml", "yml", "toml", "xlsx", "xlsm", "parquet", *_LOGS)

# What is searched without being asked for, smallest file first: reports quote summaries, and those are small.
# An address reaches any file.
SEARCHED_FILE_BYTES = 16 * MIB
SEARCHED_BYTES = 32 * MIB
SEARCHED_FILES = 5000
SEARCHED_ROWS = 120_000
_TOO_MUCH = "too much data to search; an address still reaches it"


def is_data(path: str) -> bool:
    """Whether figures may come from a file, going by its name."""
    return extension_of(path) in _DATA


def is_log(path: str) -> bool:
    return extension_of(path) in _LOGS


def is_relcons_own(path: str, value: object) -> bool:
    """A seal, an approval, a manifest, a `figures.yaml` or a verdict. They repeat figures, and so bear out none."""
    keys = value.keys() if isinstance(value, dict) else set()
    is_marked = "relcon" in keys and ("figures" in keys or "artifacts" in keys)
    return is_marked or keys >= {"id", "artifacts", "policy"} or "/.relcon/" in f"/{path}"


class _NoDataError(InputError):
    pass


def _belongs_to_a_tool(path: str) -> bool:
    parts = path.lower().split("/")
    is_hidden = any(part.startswith(".") and part != ".benchmarks" for part in parts)
    return is_hidden or parts[-1] in words.TOOL_FILES or "node_modules" in parts


class Sources:
    def __init__(
        self, files: Iterable[DataFile], values: Iterable[NamedValue] = (), counts_totals: bool = False
    ) -> None:
        self._counts_totals = counts_totals
        self._long: dict[str, LongColumns] = {}
        self._files = {file.path: file for file in files}
        self.named = {value.name: value for value in values}
        named = DataTree(
            "",
            {name: value.value for name, value in self.named.items()},
            lambda keys: self.named[str(keys[0])].place if keys else None,
        )
        self._trees = {"": (named, Resolver("", named.value))}
        self._found: dict[str, tuple[Sequence[Decimal | None], Source]] = {}

    def _open(self, path: str, most_rows: int | None = None) -> tuple[DataTree, Resolver]:
        if path not in self._trees:
            if path not in self._files:
                raise InputError(f"there is no data file `{path}`{did_you_mean(path, list(self._files)[:1000])}")
            document = self._files[path].read()
            if most_rows and not document.tree and document.source and document.source.text.count("\n") > most_rows:
                raise LimitError(_TOO_MUCH)
            if is_relcons_own(path, document.tree and document.tree.value):
                raise _NoDataError(f"`{path}` is one of relcon's own files, and no figure can come from it")
            tree = log_tree(document) if is_log(path) and not document.tree else tree_of(document)
            self._trees[path] = tree, Resolver(path, tree.value, self._counts_totals)
        return self._trees[path]

    def searched(self, unread: list[Unread], *, but: Iterable[str] = ()) -> Iterator[DataTree]:
        """The named values, and then each file that is worth searching. The others are added to `unread`."""
        yield self._trees[""][0]
        total, left_out = 0, set(but)
        files = [file for file in self._files.values() if file.path not in left_out]
        files = sorted((file for file in files if not _belongs_to_a_tool(file.path)), key=lambda f: (f.size, f.path))
        for count, file in enumerate(files):
            total += file.size
            if file.size > SEARCHED_FILE_BYTES or total > SEARCHED_BYTES or count >= SEARCHED_FILES:
                unread.append(Unread(file.path, _TOO_MUCH))
                continue
            try:
                yield self._open(file.path, SEARCHED_ROWS)[0]
            except _NoDataError:
                continue
            except (InputError, LimitError) as error:
                unread.append(Unread(file.path, error.message))

    def _at(self, address: str) -> tuple[Sequence[Decimal | None], Source]:
        if address not in self._found:
            self._found[address] = self._summed(address) or self._listed(address)
        return self._found[address]

    def _summed(self, address: str) -> tuple[Summed, Source] | None:
        path, steps = split(address)
        if path not in self._files or not (whole := self._files[path].in_parts):
            return None
        from relcon.figures.long_columns import LongColumns, is_of_whole_table

        if not is_of_whole_table(steps):
            return None
        columns = self._long.setdefault(path, LongColumns(whole, self._counts_totals))
        if (members := columns.members_at(steps)) is None or members.found < 2:
            return None
        values = Summed(members.found, members.summary, lambda: self._listed(address)[0])
        return values, Source(path, address, None, members.first)

    def _listed(self, address: str) -> tuple[list[Decimal | None], Source]:
        path, steps = split(address)
        tree, resolver = self._open(path)
        found = resolver.resolve(steps)
        values = [number.value if (number := quantity(value) or quantity(truth(value))) else None for _, value in found]
        place = tree.place(found[0][0]) if found else None
        return values, Source(path, address, values[0] if len(values) == 1 else None, place)

    def values(self, address: str) -> Sequence[Decimal | None]:
        """The `Lookup` for `arithmetic.evaluate`. Raises InputError if the address leads nowhere."""
        return self._at(address)[0]

    def source(self, address: str) -> Source:
        """Raises InputError if the address leads nowhere."""
        return self._at(address)[1]

    def names_at(self, path: str, steps: Sequence[str], field: str | None) -> list[str]:
        """The keys that may follow some steps, or the texts of a field in the rows there. It opens no file."""
        if path not in self._trees:
            return []
        resolver = self._trees[path][1]
        try:
            found = [value for _, value in resolver.resolve([*steps, ALL] if field else list(steps))]
        except InputError:
            return []
        names = [field_of(row, field) for row in found] if field else found[0] if found else ()
        return list(dict.fromkeys(str(name) for name in names if name)) if isinstance(names, dict) or field else []

    def tie(
        self, figure: Figure, expression: Expression, evidence: tuple[Evidence, ...] = ("pinned",), certain: bool = True
    ) -> Tie:
        """Raises InputError if the expression has no value."""
        sources = tuple(map(self.source, dict.fromkeys(addresses(expression))))
        return Tie(expression, evaluate(expression, self.values), sources, slack(figure), evidence, certain)
