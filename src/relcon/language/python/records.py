"""Compiles the shapes: for each class, a function that makes a node and one that links its references."""

from __future__ import annotations

from relcon.language.python.writer import Writer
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
        checks = "".join(self.out.constant(repr(check)) + ", " for check in field.checks)
        before, after = field[: Field._fields.index("checks")], field[Field._fields.index("checks") + 1 :]
        return self.out.constant(f"Field(*{before!r}, ({checks}), *{after!r})")

    def _test(self, field: Field, check: Check) -> str:
        """What a constraint means, as a condition on `v`: a value, or the number of values."""
        match check.component:
            case "datatype":
                return _TYPE_TESTS[field.type]
            case "class":
                return f"isinstance(v, {self.out.node_class(check.argument)})"
            case "in":
                return f"type(v) is str and v in {self.out.constant(f'frozenset({check.argument!r})')}"
            case "pattern":
                return f"{self.out.constant(f'LazyPattern(*{check.argument!r})')}.search(v)"
        return f"{_BOUNDS[check.component]} {self.out.constant(repr(check.argument))}"

    def _slot(self, field: Field) -> str:
        def tests(checks: list[Check]) -> str:
            return "".join(f"({self.out.constant(repr(c))}, lambda v: {self._test(field, c)}), " for c in checks)

        counts, values = _split(field)
        return self.out.constant(f"Slot({self._field(field)}, ({tests(counts)}), ({tests(values)}))")

    def _accepts(self, field: Field) -> str:
        return " and ".join(self._test(field, check) for check in _split(field)[1])

    def write(self) -> None:
        for kind in self.schema.values():
            self._maker(kind)
            self._linker(kind)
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
            with out.block(f"if not ({authored} if author else {every}).issuperset(written)"):
                out.emit(f"refuse_unknown(graph, {kind.name!r}, written, place, author, {untagged})")
            if kind.fills("stated"):
                out.emit("stated = [k for k, v in written.items() if v is not None] if author else None")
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
            for field in kind.fields.values():
                self._fill(kind, field)
            out.emit("return n")

    def _fill(self, kind: Kind, field: Field) -> None:
        out, store = self.out, f"n.{field.attribute}"
        filled = field.name in _FILLED and kind.fills(field.name)
        written = f"get({field.name!r}, {_FILLED[field.name]})" if filled else f"get({field.name!r})"
        if field.embedded:
            out.emit(
                f"{store} = None if (v := {written}) is None else embed(graph, n, {self._field(field)}, v, author)"
            )
        elif field.target:
            out.emit(f"{store} = {written}")
        else:
            quick = f"v if {self._accepts(field)} else " if _takes_one(field) and field.type != "opaque" else ""
            absent = "" if field.required else f"{'()' if field.many else None} if v is None else "
            out.emit(f"v = {written}", f"{store} = {absent}{quick}admit(graph, n, {self._slot(field)}, v, author)")

    def _linker(self, kind: Kind) -> None:
        """Each class links the fields that it declares, for its subclasses too."""
        out = self.out
        fields = [field for field in kind.fields.values() if field.target and field.owner == kind.name]
        if not fields:
            return
        names = {field.name: out.assigned(f"graph.names[{self.schema[field.target or ''].root!r}]") for field in fields}
        with out.block(f"def link_{kind.name}(nodes)"), out.block("for n in nodes"):
            for field in fields:
                self._link(kind, field, names[field.name])
        out.emit(f"graph.linkers[{kind.name!r}] = link_{kind.name}")

    def _link(self, kind: Kind, field: Field, names: str) -> None:
        out, store = self.out, f"n.{field.attribute}"
        variants = {sub.name: sub.fields[field.name] for sub in self.schema.values() if kind.name in sub.ancestors}
        if any(variant != field for variant in variants.values()):
            slots = out.constant("{" + ", ".join(f"{k!r}: {self._slot(v)}" for k, v in variants.items()) + "}")
            out.emit(f"{store} = admit(graph, n, {slots}[n._kind.name], {store})")
            return
        counts, classes = _split(field)
        slow = f"admit(graph, n, {self._slot(field)}, w)"
        absent = "" if field.required else f"{'()' if field.many else None} if w is None else "
        quick = ""
        if _takes_one(field):
            out.emit(f"v = {names}.get(w) if type(w := {store}) is str else w")
            quick = f"v if {self._accepts(field)} else "
        else:
            out.emit(f"w = {store}")
            any_named_will_do = all(check.argument == self.schema[check.argument].root for check in classes)
            if any_named_will_do and all(check[:2] == ("minCount", 1) for check in counts):
                quick = f"all_named(w, {names}) or "
        out.emit(f"{store} = {absent}{quick}{slow}")


def _split(field: Field) -> tuple[list[Check], list[Check]]:
    counts = [check for check in field.checks if check.component.endswith("Count")]
    return counts, [check for check in field.checks if check not in counts]


def _takes_one(field: Field) -> bool:
    """Whether it is a single field whose counts allow one value."""
    counts = _split(field)[0]
    return not field.many and all(c.argument <= 1 if c.component == "minCount" else c.argument >= 1 for c in counts)
