import pytest
from support.tiny_profile import PREFIXES, judged, tiny_profile, write_profile

from relcon.language.syntax import build_parser
from relcon.model.errors import ProfileError
from relcon.profile.source import read_profile


def rule(body):
    return f"rule r: X {{ for i in Item\n{body} }}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (rule("require i.szie > 0"), "Item has no field `szie`; did you mean `size`?"),
        (rule("require i.width > 0"), "test `is Box` first"),
        (rule("require i is Bx"), "unknown class `Bx`; did you mean `Box`?"),
        (rule("require i is Part"), "an Item is never a Part"),
        (rule("require i.level >= hihg"), "did you mean `high`?"),
        (rule('require i.level == "hihg"'), "never `hihg`; did you mean `high`?"),
        (rule('require i.type in ["bx"]'), "did you mean `box`?"),
        (rule("require i.level >= east"), "never `east`"),
        (rule("require i.level >= i.area"), "cannot compare a Level with an Area"),
        (rule('require i.size == "3"'), "cannot compare a number with text"),
        (rule('require i.tags == "x"'), "found a set of text"),
        (rule("require i.size"), "expected a boolean"),
        (rule("require sum(i.inputs.size) > 0"), "write `sum(... for x in ...)`"),
        (rule("require max(i.inputs.area) == east"), "incomparable members"),
        (rule("require cuont(i.tags) > 0"), "did you mean `count`?"),
        (rule('require matches(i.id, "(")'), "bad regular expression"),
        (rule("require i.size = 3"), "did you mean `==`?"),
        (rule("requrie true"), "did you mean `require`?"),
        (rule('require true message "{i.nmae}"'), "in {i.nmae}: Item has no field"),
        (rule('require true message "open'), "no closing quote"),
        (rule("where i.size > 0 require false"), "`size` may be missing"),
        (rule("require not i.size > 0"), "`size` may be missing"),
        (rule("require i.open implies false"), "`open` may be missing"),
        (rule('require i.type not in ["box"]'), "`type` may be missing"),
        (rule("require all(false for j in i.inputs where j.size > 1)"), "`size` may be missing"),
        (rule("require not any(j.size > 1 for j in i.inputs)"), "`size` may be missing"),
        (rule("where has i.size or i.size > 0 require false"), "`size` may be missing"),
        (rule("where i.size == 1 require false"), "or mark it with `?`"),
        (rule("where i.size? == i.from.size require false"), "`size` may be missing"),
        (rule("where i.size? != 1 and i.size > 0 require false"), "`size` may be missing"),
        (rule("where i.size? == i.from.size? and i.size > 0 require false"), "`size` may be missing"),
        (rule("require i.size? < 1"), "`?` goes only with"),
        (rule('require i.level? == "hihg"'), "did you mean `high`?"),
        (rule("require exactly_one(i.size > 1, has i.level)"), "`size` may be missing"),
        (rule("require exactly_one(j.size > 1 for j in i.inputs)"), "`size` may be missing"),
        (rule("require exactly_one(has i.size)"), "takes several conditions"),
        (rule("require exactly_one()"), "takes several conditions"),
        (rule("require now - i.due <= 90"), "a duration has a unit"),
        (rule("require i.due + 90 > now"), "`+` cannot take an instant and a number; a duration has a unit"),
        (rule("require i.due + now > now"), "`+` cannot take an instant and an instant"),
        (rule("require now - i.due <= 3 months"), "a month has no fixed length"),
        (rule("require now - i.due <= 90d"), "write a duration in full, as in `90 days`"),
        (rule("require now - i.due <= 3 h"), "with weeks, days, hours"),
        (rule("require now - i.due <= 90 dyas"), "did you mean `days`?"),
        (rule("require now - i.due <= 0.5 nanoseconds"), "whole number of nanoseconds"),
        (rule('require i.due > "2026-01-01"'), 'write an instant as `instant("2026-07-01")`'),
        (rule('require i.due > instant("2026-02-30")'), "`instant` takes a date"),
        (rule('require i.due > instant("2026-02-03T10:00")'), "with its offset"),
        (rule("where now - i.due > 1 day require false"), "may be missing"),
        (rule("require has i.$f"), "unknown slot `$f`; declare it with `for $f in [...]`"),
        (rule("require all(has i.$feild for $field in [size])"), "did you mean `$field`?"),
        (rule('require all(i.id != "$feild" for $field in [size])'), "did you mean `$field`?"),
        (rule("require all(has i.$f for $f in [szie])"), "did you mean `size`?"),
        (rule('require all(has i.$f for $f in ["a b"])'), "`.a b` is not a name"),
        (rule("require all(i.size $op 1 for $op in [size])"), "stands for an operator"),
        (rule("require all(has $x for $x in [<=])"), "stands for a value"),
        (rule("require all(true for ($a, $b) in [(1, 2), 3])"), "one value for each of $a, $b"),
        (rule("require all(true for ($a, b) in [(1, 2)])"), "`b` is no slot"),
        (rule("require all(true for ($a, $a) in [(1, 2)])"), "already in use"),
        (rule("require sum($n for $n in [1]) > 0"), "`sum` takes no slot"),
        ("for $f in [size, due]\nrule r: X { for i in Item require has i.$f }", "two rows give the name `r`"),
        ("\nfor f in [size] rule r: X { for i in Item require true }", "`for` takes slots"),
        ('\ncode $X { "Why." }', "is not a name"),
        (rule("require not fails(r, i)"), "refers to itself"),
        (rule("given nope require true"), "unknown rule `nope`"),
        ("\nrule r: X { for i in Item }", "could never fail"),
        ("\nderive i in Item { a = i.b  b = i.a }", "refers to itself"),
        ("\nderive i in Item { size = 1 }", "already has a field `size`"),
        (
            "derive i in Item { near = [j for j in i.inputs where has j.size] }\ndefine f(i: Item) = reach(i, near)",
            "cannot be followed",
        ),
        ("decision d for i in Item { DENY when true\notherwise ALLOW }", "cannot be ALLOW"),
        ("decision d for i in Item {\nDENY when i.size > 3 otherwise HOLD }", "may be missing"),
        ("\nordered Loop { a < b, b < a }", "has a cycle"),
        ("rule r: X { for i in Item require true }\nrule r: Y { for i in Item require true }", "already declared"),
    ],
)
def test_a_bad_rule_names_its_line_and_cause(tmp_path, text, words):
    with pytest.raises(ProfileError) as raised:
        tiny_profile(tmp_path, text)
    assert words in raised.value.message
    assert raised.value.location[:2] == (str(tmp_path / "a.rules"), 2)


@pytest.mark.parametrize(
    "scan", ["count(Item)", "count(x for x in Item)", "count(inverse(i, Item.from))", "the Box.width"]
)
def test_a_rule_of_a_log_cannot_look_forwards(tmp_path, scan):
    with pytest.raises(ProfileError, match="only backwards"):
        tiny_profile(tmp_path, rule(f"require {scan} > 0"), header="append_only")


@pytest.mark.parametrize(
    ("turtle", "words"),
    [
        ("ex:S sh:targetClass ex:Itme .", "unknown class `Itme`; did you mean `Item`?"),
        ("ex:S sh:targetClass rc:Item .", "did you mean <https://example.org/terms#Item>?"),
        ("ex:S sh:targetClass ex:Item ; sh:property [ sh:path ex:n ; sh:minCont 1 ] .", "did you mean `minCount`?"),
        (
            "ex:S sh:targetClass ex:Item ; sh:property [ sh:path ex:n ; sh:datatype xsd:strng ] .",
            "did you mean `string`?",
        ),
        ('ex:S sh:targetClass ex:Item ; sh:property [ sh:path ex:n ; sh:minCount "1" ] .', "takes a whole number"),
        ('ex:S sh:targetClass ex:Item ; sh:property [ sh:path ex:n ; rc:order "Levle" ] .', "did you mean `Level`?"),
        ('ex:S sh:targetClass ex:Item ; rc:cdoe "X" .', "did you mean `code`?"),
        ("ex:S sh:targetClass ex:Item ; sh:property [ sh:path ex:from ; sh:node ex:S ] .", "is recursive"),
        ("ex:S sh:targetClass ex:Item ; sh:rule [] .", "would not be enforced"),
        ("ex:S nope:x 1 .", "bad Turtle"),
    ],
)
def test_a_bad_shape_names_its_line_and_cause(tmp_path, turtle, words):
    with pytest.raises(ProfileError) as raised:
        tiny_profile(tmp_path, shapes=turtle)
    assert words in raised.value.message
    assert raised.value.location[:2] == (str(tmp_path / "b.ttl"), 4)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("x.ttl", PREFIXES + "ex:Item sh:deactivated true .", "inherited from tiny"),
        ("x.ttl", PREFIXES + 'ex:Box rc:tag "crate" .', "inherited from tiny"),
        ("x.rules", "rule r: X warning { for i in Item require true }", "already declared"),
        ("x.rules", "derive b in Box { fine = true }", "a class of your own"),
        ("x.rules", "ordered Area { east < west }", "declared incomparable"),
    ],
)
def test_an_extension_cannot_weaken_what_it_inherits(tmp_path, name, text, words):
    write_profile(tmp_path / "base", "derive i in Item { fine = has i.size }" + rule("require i.fine"))
    (tmp_path / "more").mkdir()
    (tmp_path / "more/profile.rules").write_text('profile "more" { version "1" extends "../base" }')
    (tmp_path / "more" / name).write_text(text)
    with pytest.raises(ProfileError, match=words):
        read_profile(str(tmp_path / "more"))


def test_the_grammar_has_no_conflict():
    assert build_parser(strict=True).parse("tighten requirement", start="start").children[0].data == "tighten"


def test_a_rule_with_no_sentence_or_message_quotes_its_demand(tmp_path):
    (finding,) = judged(tiny_profile(tmp_path, rule("require i.size > 3")), [{"id": "a", "size": 1}]).findings
    assert finding.message == "a fails `require i.size > 3`"
