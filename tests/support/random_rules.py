"""Random well-typed rules, random graphs, and a comparison of the two back ends on them.

python -m support.random_rules FIRST_SEED PROFILES [oxigraph|rdflib]      (in tests/)
"""

import random
import sys
import tempfile
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from support.tiny_profile import AT, tiny_profile

from relcon.model.errors import LimitError, ProfileError
from relcon.model.node import Node
from relcon.model.values import Duration, Instant
from relcon.profile.native import run_native
from relcon.rdf.shacl.validator import run_shacl

GRAPHS_A_PROFILE = 5

# Required fields pass the type checker in any position, and are still missing whenever a graph breaks their shape.
SHAPES = r"""
ex:More a sh:NodeShape ; sh:targetClass ex:Item ;
  sh:property [ sh:path ex:mass ; sh:datatype xsd:decimal ; sh:minCount 1 ; sh:maxCount 1 ; sh:maxExclusive 50 ] ,
    [ sh:path ex:note ; sh:datatype xsd:string ; sh:minCount 1 ; sh:maxCount 1 ; sh:maxLength 9 ] ,
    [ sh:path ex:made ; sh:datatype xsd:dateTime ; sh:minCount 1 ; sh:maxCount 1 ] ,
    [ sh:path ex:sound ; sh:datatype xsd:boolean ; sh:minCount 1 ; sh:maxCount 1 ] ,
    [ sh:path ex:rank ; sh:minCount 1 ; sh:maxCount 1 ; rc:order "Level" ] ,
    [ sh:path ex:zone ; sh:minCount 1 ; sh:maxCount 1 ; rc:order "Area" ] ,
    [ sh:path ex:peer ; sh:class ex:Item ; sh:minCount 1 ; sh:maxCount 1 ] ,
    [ sh:path ex:boxes ; sh:class ex:Box ; sh:maxCount 2 ] ,
    [ sh:path ex:codes ; sh:datatype xsd:string ; sh:pattern "^[ab]+$", "^a" ] ,
    [ sh:path ex:scores ; sh:datatype xsd:decimal ] .
"""
TEXTS = ["", "a", "ab", "a\n", "B", "É", "ß😀", 'q"\\u0041', "MINUS {", " $this", "VALUES ?x", "SERVICE <"]
NUMBERS = ["0", "1", "2", "3", "1.0", "0.5", "1.50", "0.1", "7", "0.003"]
MEMBERS = {"Level": ["low", "mid", "high"], "Area": ["spot", "east", "west", "world"]}
# For each type: the required field, the optional one, and the one that holds a set.
FIELDS = {
    "number": ("mass", "size", "scores"),
    "text": ("note", "holder", "tags"),
    "instant": ("made", "due", None),
    "boolean": ("sound", "open", None),
    "Level": ("rank", "level", None),
    "Area": ("zone", "area", None),
    "Item": ("peer", "from", "inputs"),
}
TYPES = [*FIELDS, "Item", "Item", "number", "text"]
DURATIONS = ["0 seconds", "500 milliseconds", "1 hour 30 minutes", "1 day", "24 hours", "184 days", "(-2 weeks)"]
INSTANTS = ["now", "now", 'instant("2026-07-01")', 'instant("2024-02-29T12:00:00.25-03:00")']
PATTERNS = ["^a$", "b|^$", "^[a-z]+$", r"\\w\\s"]


class Known(NamedTuple):
    """A name in scope, or a definition."""

    name: str
    type: str
    optional: bool = False
    many: bool = False
    parameters: tuple = ()


class RuleWriter:
    """`sure` asks for a value that the type checker takes to be present."""

    def __init__(self, chance):
        self.chance = chance
        self.pick = chance.choice
        self.fields, self.functions, self.rules = [], [], []
        self.serial = 0

    def name(self, stem):
        self.serial += 1
        return f"{stem}{self.serial}"

    def constant(self, type):
        if type == "text":
            return '"' + self.pick(TEXTS).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
        if type == "number":
            return self.pick([*NUMBERS, "(-1)", "(-0.25)"])
        return self.pick(MEMBERS.get(type) or (INSTANTS if type == "instant" else ["true", "false"]))

    def leaf(self, type, scope):
        names = [known.name for known in scope if known.type == type and not known.optional]
        if type == "Item" or (names and self.chance.random() < 0.6):
            return self.pick([*names, names[-1]])
        return self.constant(type) if self.chance.random() < 0.4 else f"{self.leaf('Item', scope)}.{FIELDS[type][0]}"

    def value(self, type, scope, depth, sure=False):
        if depth <= 0:
            return self.leaf(type, scope)
        below = depth - 1

        def same(sure=sure, type=type):
            return self.value(type, scope, self.chance.randint(0, below), sure)

        def node():
            return self.value("Item", scope, below, sure)

        forms = [
            lambda: f"{node()}.{FIELDS[type][0]}",
            lambda: f"({self.value(type, scope, below)} ?? {same()})",
            lambda: f"(if {self.test(scope, below)} then {same()} else {same()})",
            *[lambda known=known: self.use(known, scope, below, sure) for known in self.usable(type, sure, False)[-3:]],
            lambda: self.moved(same(), same(), scope),
        ]
        if type == "number":
            forms += [
                lambda: f"({same()} {self.pick('+-*')} {same()})",
                lambda: f"({same()} / {self.pick(['3', '0.7', '4']) if sure else same()})",
                lambda: f"abs({same()})",
                lambda: f"({self.duration(scope, below, sure)} / 1 day)",
                lambda: f"length({same(type='text')})",
                lambda: f"{node()}.seq",
                lambda: f"count({self.members(self.pick(TYPES), scope, below)})",
                lambda: self.fold("count", scope, below, lambda inside: inside[-1].name),
                lambda: self.fold("sum", scope, below, lambda inside: self.value(type, inside, below, sure)),
            ]
        if type == "instant":
            forms += [lambda: f"({same()} {self.pick('+-')} {self.duration(scope, below, sure)})"] * 2
        forms += [lambda: f"lower({same()})"] if type == "text" else []
        forms += [lambda: self.test(scope, depth)] if type == "boolean" else []
        return self.pick(forms if sure else forms + self.doubtful(type, scope, below))()

    def duration(self, scope, depth, sure):
        def other(type, within=scope):
            return self.value(type, within, depth - 1, sure)

        def same(within=scope):
            return self.duration(within, depth - 1, sure)

        forms = [lambda: self.pick(DURATIONS), lambda: f"({other('instant')} - {other('instant')})"]
        if depth > 0:
            forms += [
                lambda: f"({same()} {self.pick('+-')} {same()})",
                lambda: f"({other('number')} * {self.pick(DURATIONS)})",
                lambda: f"({same()} / {self.pick(['3', '0.7'])})",
                lambda: f"abs({same()})",
                lambda: self.fold("sum", scope, depth - 1, same),
                lambda: f"(max([{same()}, {same()}]) ?? {same()})",
            ]
        return self.pick(forms)()

    def point(self, scope, depth):
        return self.pick(["here", self.value(self.pick(["Item", "Item", "number"]), scope, depth, sure=True)])

    def moved(self, late, early, scope):
        name = self.name("x")
        body = f"if count({name} for {name} in Item before here) > 1 then {late} else {early}"
        return f"(({body}) {self.pick(['as of', 'after'])} ({self.point(scope, 0)}))"

    def doubtful(self, type, scope, depth):
        forms = [lambda: f"(if {self.test(scope, depth)} then {self.value(type, scope, depth)} else missing)"]
        forms += [lambda known=known: known.name for known in scope if known.type == type and known.optional]
        if type != "text":
            forms.append(lambda: f"{self.value('Item', scope, depth)}.{FIELDS[type][1]}")
        if type in ("number", "text", "instant", "Level"):
            extreme = self.pick(["min", "max"])
            forms.append(lambda: self.fold(extreme, scope, depth, lambda inside: self.value(type, inside, depth)))
            forms.append(lambda: f"{extreme}({self.members(type, scope, depth)})")
        if type == "number":
            forms.append(lambda: f"({self.value('Item', scope, depth)} as Box).width")
        if type == "Item":
            arrival = self.pick(["latest", "first"])
            forms += [lambda: self.fold(arrival, scope, depth, lambda inside: inside[-1].name, only="Item")] * 3
            forms += [lambda: "the Box", lambda: f"({self.value(type, scope, depth)} as Box)"]
        return forms

    def usable(self, type, sure, many):
        return [
            known
            for known in self.fields + self.functions
            if (known.type, known.many) == (type, many) and not (sure and known.optional)
        ]

    def use(self, known, scope, depth, sure):
        if not known.parameters:
            return f"{self.value('Item', scope, depth, sure)}.{known.name}"
        given = (self.value(one.type, scope, depth, sure and not one.optional) for one in known.parameters)
        return f"{known.name}({', '.join(given)})"

    def members(self, type, scope, depth):
        below = depth - 1

        def node():
            return self.value("Item", scope, below)

        def nodes():
            return self.members("Item", scope, below) if depth > 0 else "Item"

        def same():
            return self.members(type, scope, below)

        forms = [lambda: f"[{self.value(type, scope, below)}, {self.value(type, scope, below)}]"]
        forms.append(lambda: f"{nodes()}.{FIELDS[type][0]}")
        forms += [lambda: f"{node()}.{FIELDS[type][2]}", lambda: f"{nodes()}.{FIELDS[type][2]}"] * bool(FIELDS[type][2])
        forms += [lambda: f"{node()}.codes"] if type == "text" else []
        forms += [lambda: f"{nodes()}.parts.weight"] if type == "number" else []
        if type == "Item":
            edge = self.pick(["inputs", "from", "links", "users", "second"])
            forms += [
                lambda: self.pick(["Item", "Box"]),
                lambda: f"{node()}.{self.pick(['boxes', 'links'])}",
                lambda: f"{self.pick(['reach', 'reach', 'cycle'])}({node()}, {edge})",
                lambda: f"inverse({self.pick([node, nodes])()}, Item.{self.pick(['inputs', 'from'])})",
                lambda: f"({nodes()} as Box)",
            ]
        if depth > 0:
            forms += [
                lambda: f"({same()} | {same()})",
                lambda: f"({same()} | {self.value(type, scope, below)})",
                lambda: f"({same()} - {same()})",
                lambda: f"(if {self.test(scope, below)} then {same()} else {self.pick([same, lambda: '[]'])()})",
                lambda: f"[{self.fold('', scope, below, lambda inside: self.value(type, inside, below))[1:-1]}]",
                lambda: f"[{self.fold('', scope, below, lambda inside: self.members(type, inside, below))[1:-1]}]",
                *[lambda known=known: self.use(known, scope, below, False) for known in self.usable(type, False, True)],
            ]
        return self.pick(forms)()

    def sources(self, scope, depth, only=None):
        written = []
        for _ in range(1 if only else self.pick([1, 1, 1, 2])):
            type, name = only or self.pick(["Item", "Item", *TYPES]), self.name("x")
            source = f"{name} in {self.members(type, scope, self.chance.randint(0, depth))}"
            if type == "Item" and self.chance.random() < 0.25:
                limit = self.point(scope, min(depth, 1))
                source = f"{name} in {self.pick(['Item', 'Box'])} {self.pick(['before', 'through'])} {limit}"
            written.append(source)
            scope = [*scope, Known(name, type)]
        return ", ".join(written), scope

    def fold(self, operation, scope, depth, element, only=None):
        sources, inside = self.sources(scope, depth, only)
        where = f" where {self.test(inside, depth)}" if self.chance.random() < 0.6 else ""
        return f"{operation}({element(inside)} for {sources}{where})"

    def test(self, scope, depth, sure=True):
        """Without `sure`, it stands where a missing value can only make a rule fail."""
        below, type = depth - 1, self.pick(TYPES)

        def side(type=type):
            return self.value(type, scope, self.chance.randint(0, depth) - (type == "boolean"), sure)

        def part(sure=sure):
            return self.test(scope, below, sure)

        operator = self.pick(["==", "!="] if type in ("Item", "boolean") else ["==", "!=", "<", "<=", ">", ">="])

        def marked():
            return f"({self.value(type, scope, below)})?"

        def lengths():
            return self.pick([" <= ", " > ", " == "]).join(self.duration(scope, depth, sure) for _ in range(2))

        forms = [lambda: f"({side()} {operator} {side()})"] * 4 + [
            lambda: f"({marked()} {self.pick(['==', '!='])} {self.pick([marked, side])()})",
            lambda: f"({self.pick([marked, side])()} {self.pick(['==', '!='])} {marked()})",
            lambda: f"({marked()} {self.pick(['in', 'not in'])} {self.members(type, scope, below)})",
            lambda: f"({lengths()})",
            lambda: f"({side()} in {self.members(type, scope, below)})",
            lambda: f"({self.value(type, scope, below, True)} not in {self.members(type, scope, below)})",
            lambda: f"(has {self.value(type, scope, depth - (type == 'boolean'))})",
            lambda: f"(has {self.members(type, scope, below)})",
            lambda: f"({self.value('Item', scope, below)} is Box)",
            lambda: self.value("boolean", scope, below, sure),
            lambda: self.pick(
                [
                    f"{self.pick(['contains', 'starts_with', 'ends_with'])}({side('text')}, {side('text')})",
                    f'matches({side("text")}, "{self.pick(PATTERNS)}")',
                ]
            ),
        ]
        forms += [lambda: f"fails({self.pick(self.rules)}, {side('Item')})"] if self.rules else []
        if depth > 0:
            quantifier = self.pick(["any", "all"])
            forms += [lambda: self.fold(quantifier, scope, below, lambda inside: self.test(inside, below, sure))] * 5
            forms += [
                lambda: f"({part()} and {part()})",
                lambda: f"({part()} or {part()})",
                lambda: f"({part(True)} implies {part()})",
                lambda: f"(not {part(True)})",
                lambda: f"exactly_one({', '.join(part(True) for _ in range(self.pick([2, 3])))})",
                lambda: f"exactly_one({self.members(type, scope, below)})",
                lambda: self.fold("exactly_one", scope, below, lambda inside: self.test(inside, below)),
                lambda: self.over_fields(scope),
            ]
        return self.pick(forms)()

    def over_fields(self, scope):
        one, other = self.leaf("Item", scope), self.leaf("Item", scope) + self.pick(["", ".from", ".peer"])
        fields = self.chance.sample([name for names in FIELDS.values() for name in names[:2]], 2)
        rows = ", ".join(f"({name}, {self.pick(['==', '!='])})" for name in fields)
        slot = "$" + "".join(chr(ord("a") + int(digit)) for digit in self.name(""))
        test = f"{one}.{slot}? {slot}op {other}.{slot}?"
        return f"{self.pick(['any', 'all', 'exactly_one'])}({test} for ({slot}, {slot}op) in [{rows}])"

    def body(self, known, scope):
        return (
            self.members(known.type, scope, 2) if known.many else self.value(known.type, scope, 2, not known.optional)
        )

    def signature(self, stem):
        many = self.chance.random() < 0.3
        return Known(self.name(stem), self.pick(TYPES), not many and self.chance.random() < 0.5, many)

    def derived(self):
        known = self.signature("field")
        text = f"derive it in Item {{ {known.name} = {self.body(known, [Known('it', 'Item')])} }}"
        if self.chance.random() < 0.3:
            text += f"\nderive it in Box {{ {known.name} = {self.body(known, [Known('it', 'Item')])} }}"
        self.fields.append(known)
        return text

    def parameters(self):
        scope = [Known("one", "Item"), Known("two", self.pick(TYPES), self.chance.random() < 0.5)]
        return scope, ", ".join(f"{known.name}: {known.type}{'?' * known.optional}" for known in scope)

    def defined(self):
        known, (scope, written) = self.signature("function"), self.parameters()
        text = f"define {known.name}({written}) = {self.body(known, scope)}"
        self.functions.append(known._replace(parameters=tuple(scope)))
        return text

    def decision(self):
        name, (scope, written) = self.name("table"), self.parameters()
        rows = [f"{self.pick(['DENY', 'ESCALATE', 'HOLD', 'ALLOW'])} when {self.test(scope, 1)}" for _ in range(3)]
        allows = Known(self.name("allows"), "boolean", parameters=tuple(scope))
        self.functions.append(allows)
        table = f"decision {name}({written}) {{ {' '.join(rows)} otherwise HOLD }}"
        return f'{table}\ndefine {allows.name}({written}) = {name}(one, two) in ["ALLOW", "HOLD"]'

    def rule(self):
        name, scope = self.name("rule"), [Known("it", "Item")]
        clauses = [f"given {self.pick(self.rules)}"] if self.rules and self.chance.random() < 0.1 else []
        clauses.append(f"for it in {self.pick(['Item', 'Item', 'Item', 'Box'])}")
        if self.chance.random() < 0.3:
            sources, scope = self.sources(scope, 1)
            clauses.append(f"for {sources}")
        if self.chance.random() < 0.3:
            shared = Known(self.name("shared"), self.pick(TYPES), optional=True)
            clauses.append(f"let {shared.name} = {self.value(shared.type, scope, 2)}")
            scope.append(shared)
        clauses += [f"where {self.test(scope, self.pick([0, 1, 2]))}"] * (self.chance.random() < 0.4)
        for _ in range(self.pick([1, 1, 2])):
            clauses.append(f"require {self.test(scope, self.pick([1, 2, 2, 3]), sure=False)}")
            clauses += [f"subject {self.value('Item', scope, 1)}"] * (self.chance.random() < 0.2)
            shown = self.pick([self.value, self.value, self.members])
            clauses += [f"observed {shown(self.pick(TYPES), scope, 2)}"] * (self.chance.random() < 0.6)
            clauses += [f"expected {self.duration(scope, 2, sure=False)}"] * (self.chance.random() < 0.15)
            clauses += [f'because {self.members("Item", scope, 1)} "seen"'] * (self.chance.random() < 0.1)
        self.rules.append(name)
        return f"rule {name}: CODE {{\n  " + "\n  ".join(clauses) + "\n}"

    def program(self):
        edges = "links = it.inputs | it.from  users = inverse(it, Item.inputs)  second = it.peer.inputs"
        writers = [self.pick([self.derived, self.defined, self.defined, self.decision]) for _ in range(3)]
        parts = [*(write() for write in writers), self.rule(), self.derived(), self.rule(), self.rule()]
        return "\n".join([f"derive it in Item {{ {edges} }}", *parts])


def random_items(chance):
    """Small graphs with cycles, dangling names, empty lists, and values that are missing or of the wrong type."""
    pick, names = chance.choice, [f"n{number}" for number in range(chance.choice([0, 1, 2, 3, 3, 4, 4, 5]))]
    faultiness = pick([0, 0.1, 0.1, 0.3])

    def number():
        return pick([Decimal(pick(NUMBERS)), pick([0, 1, 2, -3])])

    def instant():
        return pick(["2026-07-01T00:00:00Z", "2026-07-01T02:00:00+02:00", "2026-06-30T23:59:59.5Z", "2027-01-01"])

    makers = {
        "number": number,
        "text": lambda: pick(TEXTS[: pick([4, len(TEXTS)])]),
        "instant": instant,
        "boolean": lambda: pick([True, False]),
        "Level": lambda: pick(MEMBERS["Level"]),
        "Area": lambda: pick(MEMBERS["Area"]),
        "Item": lambda: pick(names),
    }

    def spoilt(make):
        faults = [None, "nowhere", 99, Decimal("0.5"), True, {"a": 1}, [make(), make()], []]
        return pick(faults) if chance.random() < faultiness else make()

    def some(make):
        return [spoilt(make) for _ in range(pick([0, 1, 1, 2, 3]))]

    items = []
    for name in names:
        item = {"id": name, "codes": some(makers["text"]), "boxes": some(makers["Item"])}
        for type, (required, optional, many) in FIELDS.items():
            item[required] = spoilt(makers[type])
            item |= {optional: spoilt(makers[type])} if type != "text" and chance.random() < 0.6 else {}
            item |= {many: some(makers[type])} if many else {}
        item["parts"] = {f"p{index}": {"weight": spoilt(number)} for index in range(pick([0, 0, 1, 2]))}
        items.append(
            item | ({"type": "box", "width": spoilt(lambda: pick([0, 1, 5]))} if chance.random() < 0.4 else {})
        )
    # The queries leave out what needs a field that no node has.
    share = pick([0, 0, 0.3, 0.7])
    lacking = {key for key in sorted({key for item in items for key in item} - {"id"}) if chance.random() < share}
    lacking |= {"width"} if "type" in lacking else set()
    return [{key: value for key, value in item.items() if key not in lacking} for item in items]


def _plain(value):
    if isinstance(value, Node):
        return f"{value!r}{getattr(value, 'label', '')}"
    if (
        isinstance(value, set | frozenset | list | tuple | dict)
        or hasattr(value, "__next__")
        or hasattr(value, "isdisjoint")
    ):
        return frozenset(map(_plain, value))
    return str(value) if isinstance(value, Instant | Duration) else value


def claims(outcome):
    """All that an outcome says, in a form that does not depend on order."""
    said = Counter(("checked", *entry) for entry in outcome.checked.items())
    said.update(
        ("breach", _plain(node), field.name, check[:2], repr(_shown(value)))
        for node, field, check, value in outcome.breaches
    )
    said.update((*one[:2], *map(_plain, (*one[2:5], *one.values, *one.because))) for one in outcome.violations)
    return said


def _shown(value):
    return Decimal(value).normalize() if type(value) in (int, Decimal) else value


def random_profile(chance, folder):
    """A draft is sometimes refused for comparing a text with one that it can never be."""
    while True:
        rules = RuleWriter(chance).program()
        try:
            return rules, tiny_profile(folder, rules, SHAPES)
        except ProfileError as error:
            if "this value is never" not in error.message:
                raise


def compare(seed, folder, store="oxigraph"):
    """Judge several graphs by one profile. Give a tally, and a description of each disagreement."""
    chance = random.Random(seed)
    rules, profile = random_profile(chance, folder)
    tally, disagreements = Counter(), []
    for _ in range(GRAPHS_A_PROFILE):
        graph, items = profile.new_graph(AT), random_items(chance)
        for item in items:
            graph.read("Item", item, None)
        native = run_native(profile, graph)
        try:
            ours, theirs = claims(native), claims(run_shacl(profile.source, graph, store=store))
        except LimitError:
            tally["past a limit"] += 1
            continue
        failing = {violation.rule for violation in native.violations}
        tally.update({"cases": 1, "breaches": len(native.breaches), "violations": len(native.violations)})
        tally["rules that held"] += sum(count > 0 and name not in failing for name, count in native.checked.items())
        if ours != theirs:
            only = f"only native: {list(ours - theirs)[:3]}\nonly shacl: {list(theirs - ours)[:3]}"
            disagreements.append(f"seed {seed}\n{only}\n{rules}\n{items}")
    return tally, disagreements


def main(first, profiles, store="oxigraph"):
    total = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(int(first), int(first) + int(profiles)):
            tally, disagreements = compare(seed, Path(scratch), store)
            total.update(tally, disagreements=len(disagreements))
            if disagreements:
                print(disagreements[0], flush=True)
    print(dict(total))
    return 1 if total["disagreements"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
