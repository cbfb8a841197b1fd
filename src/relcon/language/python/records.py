"""Compiles the shapes: for each class, a function that makes a node and one that links its references."""

from __future__ import annotations

from contextlib import nullcontext
from functools import partial
from itertools import groupby

from relcon.language.python.writer import Writer, literal
from relcon.model.schema import Check, Field, Kind, Schema

_TYPE_TESTS = {
    "text": "type(v) is str",
    "integer": "type(v) is int",
    "decimal": "(type(v) is int or type(v) is Decimal and is_writable(v))",
    "instant": "type(v) is Instant",
    "boolean": "type(v) is bool",
    "json": "(type(v) is Foreign and v.datatype == RDF_JSON)",
}
_BOUNDS = {
    "minCount": "v >=",
    "maxCount": "v <=",
    "minInclusive": "v >=",
    "maxInclusive": "v <=",
    "minExclusive": "v >",
    "maxExclusive": "v <",
    "minLength": "len(v) >=",
    "maxLength": "len(v) <=",
}
_SHARED_FROM = 3
_FILLED = {"part_of": "owner", "repeats": "earlier", "stated": "stated", "seq": "seq"}


class RecordCompiler:
    def __init__(self, out: Writer, schema: Schema) -> None:
        self.out = out
        self.schema = schema

    def schema_source(self) -> str:
        """The schema as an expression, with each inherited field and check written once."""
        kinds = []
        for kind in self.schema.values():
            fields = ", ".join(f"{name!r}: {self._field(field)}" for name, field in kind.fields.items())
            kinds.append(f"{kind.name!r}: Kind(*{kind[:3]!r}, {{{fields}}}, *{kind[4:]!r})")
        return "{" + ", ".join(kinds) + "}"

    def _field(self, field: Field) -> str:
        checks = "".join(self.out.constant(literal(check)) + ", " for check in field.checks)
        before, after = field[: Field._fields.index("checks")], field[Field._fields.index("checks") + 1 :]
        return self.out.constant(f"new(Field, {before!r} + (({checks}),) + {after!r})")

    def _test(self, field: Field, check: Check) -> str:
        """What a constraint means, as a condition on `v`: a value, or the number of values."""
        match check.component:
            case "datatype":
                return _TYPE_TESTS[field.type]
            case "class":
                return f"isinstance(v, {self.out.node_class(check.argument)})"
            case "in":
                is_known_text = any(other.component == "datatype" for other in field.checks)
                listed = self.out.constant(f"frozenset({check.argument!r})")
                return f"v in {listed}" if is_known_text else f"type(v) is str and v in {listed}"
            case "pattern":
                return f"{self.out.constant(f'LazyPattern(*{check.argument!r})')}.search(v)"
        return f"{_BOUNDS[check.component]} {self.out.constant(repr(check.argument))}"

    def _slot(self, field: Field) -> str:
        def tests(checks: list[Check]) -> str:
            functions = (self.out.constant(f"lambda v: {self._test(field, check)}") for check in checks)
            return "".join(f"({self.out.constant(literal(c))}, {f}), " for c, f in zip(checks, functions, strict=True))

        counts, values = _split(field)
        return self.out.constant(f"new(Slot, ({self._field(field)}, ({tests(counts)}), ({tests(values)})))")

    def _accepts(self, field: Field) -> str:
        return " and ".join(self._test(field, check) for check in _split(field)[1])

    def write(self) -> None:
        for kind in self.schema.values():
            self._maker(kind)
            if any(field.target and field.owner == kind.name for field in kind.fields.values()):
                linker = self.out.once(kind.name, "link", partial(self._linker, kind))
                self.out.emit(f"graph.linkers[{kind.name!r}] = {linker}")
        for kind in self.schema.values():
            self.out.emit(f"graph.makers[{kind.name!r}] = {self._dispatcher(kind)}")

    def _dispatcher(self, kind: Kind) -> str:
        """In a tagged hierarchy the tag picks the class, whichever class was asked for."""
        if kind.tag_field is None:
            return f"make_{kind.name}"
        top = [name for name in kind.ancestors if self.schema[name].tag_field == kind.tag_field][-1]

        def define(name: str) -> None:
            tagged = (sub for sub in self.schema.values() if top in sub.ancestors and sub.tag is not None)
            self.out.emit(f"{name}tags = {{{', '.join(f'{sub.tag!r}: make_{sub.name}' for sub in tagged)}}}")
            with self.out.block(f"def {name}(written, place, owner, author, name, key, observed=None)"):
                self.out.emit(
                    f"tag = written.get({kind.tag_field!r})",
                    f"make = {name}tags.get(tag, make_{top}) if type(tag) is str else make_{top}",
                    "return make(written, place, owner, author, name, key, observed)",
                )

        return self.out.once(top, "dispatch", define)

    def _maker(self, kind: Kind) -> None:
        out = self.out
        every = out.constant(f"frozenset({sorted(kind.fields)!r})")
        authored = out.constant(f"frozenset({sorted(n for n, f in kind.fields.items() if not f.observed)!r})")
        untagged = kind.tag_field is not None and kind.tag is None
        lists = [out.members(ancestor) for ancestor in kind.ancestors]
        names, unlinked = out.assigned(f"graph.names[{kind.root!r}]"), out.assigned("graph.unlinked")
        with out.block(f"def make_{kind.name}(written, place, owner, author, name, key, observed=None)"):
            for field in kind.fields.values():
                if field.shadows and not field.observed:
                    is_shared = field.shadows in kind.fields and not kind.fields[field.shadows].observed
                    out.emit(f"if author: written = hand_over(written, {field.shadows!r}, {field.name!r}, {is_shared})")
            with out.block(f"if not ({authored} if author else {every}).issuperset(written)"):
                out.emit(f"refuse_unknown(graph, {kind.name!r}, written, place, author, {untagged})")
            if kind.fills("stated"):
                not_null = "[k for k, v in written.items() if v is not None]"
                out.emit(f"stated = tuple({not_null} if None in written.values() else written) if author else None")
            out.emit("get = ({**written, **observed} if observed else written).get")
            if kind.fills("seq"):
                # An imported node has a key, and must say where it stood.
                out.emit("seq = graph.next_seq if key is None else None", "graph.next_seq += 1")
            out.emit(f"n = {out.node_class(kind.name)}()", "n._place = place", "n._owner = owner")
            if kind.id_field:
                out.emit(f"if name is None and type(v := get({kind.id_field!r})) is str: name = v")
            out.emit("n._name = name", "if key is None: key = name")
            taken = f"key is not None and (earlier := {names}.setdefault(key, n)) is not n"
            if kind.fills("repeats"):
                out.emit(f"if not ({taken}): earlier = None")
            else:
                out.emit(f"if {taken}: refuse_repeat(earlier, {kind.name!r}, key, place)")
            out.emit(*(f"{members}.append(n)" for members in lists), f"{unlinked}.add({kind.name!r})")
            for owner, group in groupby(
                kind.fields.values(), key=lambda f: kind.name if _is_filled(kind, f) else f.owner
            ):
                fields = tuple(group)
                if owner == kind.name or len(fields) < _SHARED_FROM:
                    self._fill_all(kind, fields)
                else:
                    out.emit(f"{out.once(fields, 'fill', partial(self._filler, kind, fields))}(n, get, author)")
            out.emit("return n")

    def _filler(self, kind: Kind, fields: tuple[Field, ...], name: str) -> None:
        """Subclasses share the code of the fields that they inherit, which keeps the cache quick to load."""
        with self.out.block(f"def {name}(n, get, author)"):
            self._fill_all(kind, fields)

    def _fill_all(self, kind: Kind, fields: tuple[Field, ...]) -> None:
        for field in fields:
            self._fill(kind, field)

    def _fill(self, kind: Kind, field: Field) -> None:
        out, store = self.out, f"n.{field.attribute}"
        filled = _is_filled(kind, field)
        written = f"get({field.name!r}, {_FILLED[field.name]})" if filled else f"get({field.name!r})"
        if field.embedded:
            embedded = f"embed(graph, n, {self._field(field)}, w, author)"
            if not field.keyed_by and self.schema[field.target or ""].tag_field is None:
                child = f"make_{field.target}(w, (n._place, {field.name!r}), n, author, None, None)"
                embedded = f"{child} if type(w) is dict else {embedded}"
            out.emit(f"{store} = None if (w := {written}) is None else {embedded}")
        elif field.target:
            out.emit(f"{store} = {written}")
        else:
            out.emit(f"v = {written}")
            if field.type == "instant":
                out.emit("if type(w := v) is str: v = Instant.parse(w)")
            quick = ""
            if filled and field.name == "stated" and self._accepts(field) == _TYPE_TESTS["text"]:
                quick = "(v is stated and v) or "  # names of fields, which are texts and distinct
            name = "w" if field.type == "instant" else "v"
            absent = "" if field.required else f"{'()' if field.many else None} if {name} is None else "
            out.emit(f"{store} = {absent}{self._given(field, name, 'author', quick)}")

    def _given(self, field: Field, written: str, author: str = "0", quick: str = "") -> str:
        """The value for what was written, and read into `v`. What passes every test as it stands needs no `admit`."""
        if field.type != "opaque" and _takes_one(field):
            quick = f"v if {self._accepts(field)} else "
        elif field.type != "opaque" and _takes_any(field):
            test = self.out.constant(f"lambda v: {self._accepts(field)}")
            quick += f"all_accepted({written}, {test}) or "
        return f"{quick}admit(graph, n, {self._slot(field)}, {written}, {author})"

    def _linker(self, kind: Kind, name: str) -> None:
        """Each class links the fields that it declares, for its subclasses too."""
        out = self.out
        fields = [field for field in kind.fields.values() if field.target and field.owner == kind.name]
        with out.block(f"def {name}(nodes)"), out.block("for n in nodes"):
            for field in fields:
                variants: dict[Field, list[str]] = {field: []}
                for sub in self.schema.values():
                    if kind.name in sub.ancestors:
                        variants.setdefault(sub.fields[field.name], []).append(out.node_class(sub.name))
                del variants[field]
                for index, (variant, classes) in enumerate(variants.items()):
                    listed = out.constant(f"[{', '.join(classes)}]")
                    with out.block(f"{'elif' if index else 'if'} type(n) in {listed}"):
                        self._link(variant)
                with out.block("else") if variants else nullcontext():
                    self._link(field)

    def _link(self, field: Field) -> None:
        out, store, quick = self.out, f"n.{field.attribute}", ""
        names = out.assigned(f"graph.names[{self.schema[field.target or ''].root!r}]")
        # Most fields of most nodes are absent, and a single one then already holds its value.
        out.emit(f"w = {store}")
        with nullcontext() if field.required else out.block("if w is not None"):
            if _takes_one(field):
                out.emit(f"v = {names}.get(w) if type(w) is str else w")
            elif _takes_any(field) and all(
                check.argument == self.schema[check.argument].root for check in _split(field)[1]
            ):
                quick = f"all_named(w, {names}) or "
            out.emit(f"{store} = {self._given(field, 'w', quick=quick)}")
        if field.many and not field.required:
            out.emit(f"else: {store} = ()")


def _is_filled(kind: Kind, field: Field) -> bool:
    return field.name in _FILLED and kind.fills(field.name)


def _split(field: Field) -> tuple[list[Check], list[Check]]:
    counts = [check for check in field.checks if check.component.endswith("Count")]
    return counts, [check for check in field.checks if check not in counts]


def _takes_one(field: Field) -> bool:
    """Whether it is a single field whose counts allow one value."""
    counts = _split(field)[0]
    return not field.many and all(c.argument <= 1 if c.component == "minCount" else c.argument >= 1 for c in counts)


def _takes_any(field: Field) -> bool:
    """Whether it is a set whose counts allow any that is not empty."""
    return field.many and all(check.component == "minCount" and check.argument <= 1 for check in _split(field)[0])
