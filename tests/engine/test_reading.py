from decimal import Decimal

import pytest
from support.tiny_profile import judged, tiny_profile

from relcon.model.errors import InputError
from relcon.model.values import Instant, format_number, parse_number


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return tiny_profile(tmp_path_factory.mktemp("profile"))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"size": "12"}, "is the text `12`, but must be a number"),
        ({"size": True}, "must be a number"),
        ({"size": -1}, "must be at least 0"),
        ({"size": Decimal("1e999999999")}, "must be a number"),
        ({"size": [1, 2]}, "has 2 values"),
        ({"size": {"a": 1}}, "must be a number"),
        ({"level": "hihg"}, "did you mean `high`?"),
        ({"level": ["low", None]}, "must"),
        ({"type": "bxo", "width": 1}, "did you mean `box`?"),
        ({"type": "box"}, "has no `width`"),
        ({"due": "2026-07-01T09:00:00"}, "with its offset"),
        ({"id": "a\n"}, "of the form"),
        ({"from": "nobody"}, "the name of an existing Item"),
        ({"from": 7}, "the name of an existing Item"),
        ({"parts": {"lid": "heavy"}}, "`weight` of the Part of a"),
    ],
)
def test_a_bad_value_is_a_finding(profile, fields, words):
    report = judged(profile, [{"id": "a"} | fields])
    assert {(finding.code, finding.subject.strip()) for finding in report.findings} == {("OBJECT_INVALID", "a")}
    assert words in report.findings[0].message


def test_a_dangling_name_has_its_own_code_and_the_other_names_stay(profile):
    report = judged(profile, [{"id": "ledger"}, {"id": "b", "inputs": ["ledger", "legder", "ledger"]}])
    (finding,) = report.findings
    assert (finding.code, finding.observed) == ("DANGLING", "legder")
    assert "did you mean `ledger`?" in finding.message
    assert report.graph.find("Item", "b").inputs == (report.graph.find("Item", "ledger"),)


def test_in_untyped_text_the_field_decides_the_type(profile):
    item = {"id": "1", "size": "1.10", "open": "no", "tags": ["1.10", "no"], "due": "2026-07-01"}
    report = judged(profile, [item], untyped=True)
    node = report.graph.find("Item", "1")
    assert report.conforms
    assert (node.size, node.open, node.tags, str(node.due)) == (
        Decimal("1.10"),
        False,
        ("1.10", "no"),
        "2026-07-01T00:00:00Z",
    )


@pytest.mark.parametrize(
    ("items", "words"),
    [
        ([{"id": "a", "szie": 1}], "unknown key `szie` in this Item; did you mean `size`"),
        ([{"id": "a", "parts": {"lid": {"wieght": 1}}}], "did you mean `weight`"),
        ([{"id": "a", "digest": "forged"}], "`digest` is observed"),
        ([{"id": "a", "seq": 0}], "`seq` is observed"),
        ([{"id": "a"}, {"id": "a"}], "repeats the name `a`"),
        (["a"], "expected a mapping"),
    ],
)
def test_what_cannot_be_read_is_refused(profile, items, words):
    with pytest.raises(InputError, match=words):
        judged(profile, items)


def test_a_report_cannot_be_taken_for_a_boolean(profile):
    with pytest.raises(TypeError, match="conforms"):
        bool(judged(profile, []))


def test_instants_keep_nanoseconds_and_compare_across_offsets():
    assert str(Instant.parse("2026-07-01T11:00:00.000000001+02:00")) == "2026-07-01T09:00:00.000000001Z"
    assert Instant.parse("2026-07-01 11:00+02:00") == Instant.parse("2026-07-01T09:00:00Z")
    assert [Instant.parse(text) for text in ("2026-02-30", "2026-07-01T09:00:00Z\n", "٢٠٢٦-07-01")] == [None] * 3


def test_numbers_are_read_and_written_exactly():
    texts = ["79.9999999", "1.50", "1e3", "-0.0", "100"]
    assert [format_number(parse_number(text)) for text in texts] == ["79.9999999", "1.5", "1000", "0", "100"]
    assert [parse_number(text) for text in ("NaN", "1_000", "١", "1\n", "1e99999")] == [None] * 5
