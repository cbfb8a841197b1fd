import pytest
from support.both_ways import findings, observed
from support.tiny_profile import write_profile

from relcon.language.formatter import format_rules
from relcon.language.mutants import mutants_of
from relcon.profile.source import read_profile

TEMPLATE = """\
for $field in [size, level]
derive i in Item {
  earlier_$field = i.from.$field
}

for ($field, $keeps, $code, $applies, $why) in [
  (size, <=, GROWN, true, "Sizes \\"shrink\\"."),
  (level, >=, SUNK, not has i.open, "Levels rise.")]
rule $field_is_kept: ITEM_$code {
  "$why"
  for i in Item
  where has i.earlier_$field and $applies
  require i.$field $keeps i.earlier_$field
  message "$why `$field` must be $keeps {expected}, or pay $$us 5"
}
"""


def test_each_row_is_a_rule_of_its_own(tmp_path):
    items = [{"size": 1, "level": "mid"}, *({"size": 2, "level": "low", "from": "n0", "open": o} for o in (None, True))]
    asking = "rule asks: ASKS { for i in Item require not fails(level_is_kept, i) }"
    assert [(f.predicate, f.code, f.subject, f.message) for f in findings(tmp_path, TEMPLATE + asking, *items)] == [
        ("asks", "ASKS", "n1", "n1 fails `require not fails(level_is_kept, i)`"),
        ("size_is_kept", "ITEM_GROWN", "n1", 'Sizes "shrink". `size` must be <= 1, or pay $us 5'),
        ("size_is_kept", "ITEM_GROWN", "n2", 'Sizes "shrink". `size` must be <= 1, or pay $us 5'),
        ("level_is_kept", "ITEM_SUNK", "n1", "Levels rise. `level` must be >= mid, or pay $us 5"),
    ]


def test_a_slot_can_give_the_severity(tmp_path):
    rules = "for $mark in [error, warning] rule is_$mark: X $mark { for i in Item require has i.size }"
    found = {one.predicate: one.severity for one in findings(tmp_path, rules, {})}
    assert found == {"is_error": "error", "is_warning": "warning"}


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ('["$f" for $f in [size, level] where not has it.$f]', [None, "level", "level, size"]),
        ("[it.size * $n for $n in [1, 2 + 3]]", ["2, 10", "1, 5", None]),
        ("any(has it.$f for $f in [size, level])", ["true", "true", "false"]),
        ("all(has it.$f for $f in [size, level])", ["true", "false", "false"]),
        (
            "all(it.$f > $least for ($f, $least) in [(size, 1), (level, low)] where has it.$f)",
            ["true", "false", "true"],
        ),
        ("any(it.$f == $v for ($f, $v) in [(size, 1), (level, low)] where has it.$f)", ["false", "true", "false"]),
        ('[["$a$b" for $b in [$a, z]] for $a in [x, "y"]]', ["xx, xz, yy, yz"] * 3),
        ('"costs $us 5"', ["costs $us 5"] * 3),
    ],
)
def test_slots_in_an_expression(tmp_path, expression, values):
    found = observed(tmp_path, expression, {"size": 2, "level": "mid"}, {"size": 1}, {})
    assert [text and set(text.split(", ")) for text in found] == [text and set(text.split(", ")) for text in values]


def test_a_hostile_filling_stays_text(tmp_path):
    rule = r'for $t in ["a\" or \\"] rule r: X { for i in Item require i.id == "$t" }'
    assert findings(tmp_path, rule, {})[0].expected == 'a" or \\'


def test_the_formatter_lays_out_each_construct():
    assert format_rules(TEMPLATE.replace("]\nrule", "] rule").replace("$keeps i", " $keeps   i"), "a.rules") == TEMPLATE
    written = "define f ( )=g ( )as   of r.a ?==h( )after r?and 90days>- 1   hour"
    assert format_rules(written, "a.rules") == "define f() = g() as of r.a? == h() after r? and 90 days > -1 hour\n"


def test_mutants_of_each_construct(tmp_path):
    rule = """rule r: X { for i in Item where i.size? == 1
        require exactly_one(i.tags) require all(now - i.due < $n for $n in [1 day, 2 days]) }"""
    program = read_profile(write_profile(tmp_path, TEMPLATE + rule)).program
    assert {
        "size_is_kept: `i.size <= i.earlier_size` with <",
        "level_is_kept: `i.level >= i.earlier_level` with >",
        "r: `i.size? == 1` with !=",
        "r: `exactly_one(i.tags)` with >=",
        "r: `exactly_one(i.tags)` with <=",
        "r: `now - i.due < 1 day` with <=",
        "r: `now - i.due < 2 days` with <=",
    } <= {mutant.name for mutant in mutants_of(program, "tiny")}
