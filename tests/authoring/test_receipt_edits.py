import json
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.examples import MISSION, RELEASE, run_relcon

from relcon.conformance.receipt_edits import edited_log
from relcon.conformance.vectors import BUILT_IN_VECTORS, differences, laid_out, read_vector, run_vector
from relcon.conformance.writing import write_expected
from relcon.model.errors import InputError

LOG = b"""\
{"receipt_id": "a", "mission_id": "m", "at": "one", "state": {"x/y": 1, "n": 0.10}, "to": ["p", "q"]}
{"receipt_id": "b", "mission_id": "m", "at": "two"}
{"receipt_id": "c", "mission_id": "m", "at": "three"}
"""
SIGNED = BUILT_IN_VECTORS / "mission/signed"


def parsed(text):
    return json.loads(text, parse_float=Decimal)


def receipts_after(edit, log=LOG):
    return [parsed(line) for line in edited_log(log, edit).splitlines()]


@pytest.mark.parametrize(
    ("edit", "ids"),
    [
        ({"end_after": "b"}, "ab"),
        ({"end_after": "c"}, "abc"),
        ({"drop": "b"}, "ac"),
        ({"insert": {"receipt_id": "n"}}, "abcn"),
        ({"insert": {"receipt_id": "n"}, "before": "a"}, "nabc"),
        ({"insert": {"receipt_id": "n"}, "after": "a"}, "anbc"),
        ({"insert": {"receipt_id": "a"}, "before": "c"}, "abac"),
    ],
)
def test_receipts_are_found_by_id(edit, ids):
    assert "".join(receipt["receipt_id"] for receipt in receipts_after(edit)) == ids


def test_an_inserted_receipt_takes_what_it_leaves_out_from_the_one_before():
    assert receipts_after({"insert": {}, "before": "c"})[2] == {"mission_id": "m", "at": "two", "basis": []}
    assert receipts_after({"insert": {}, "before": "a"})[0]["at"] == "one"
    stated = {"mission_id": "other", "at": None, "basis": ["a"]}
    assert receipts_after({"insert": stated})[-1] == stated


def test_fields_are_set_and_removed_at_any_depth_and_numbers_stay_exact():
    values = {"at": None, "a/b": 1, "/state/x~1y": Decimal("79.99999999999999999"), "/to/-": "r"}
    lines = edited_log(LOG, {"receipt": "a", "set": values, "remove": ["mission_id", "/to/0"]}).splitlines()
    assert lines[0] == (
        b'{"receipt_id":"a","at":null,"state":{"x/y":79.99999999999999999,"n":0.10},"to":["q","r"],"a/b":1}'
    )
    assert lines[1:] == LOG.splitlines()[1:]


def test_an_edit_gives_the_same_log_each_time():
    edit = {"receipt": "b", "set": {"to": [], "/to/-": "p"}}
    assert receipts_after(edit)[1]["to"] == receipts_after(edit)[1]["to"] == ["p"]


@pytest.mark.parametrize("saved", [LOG.replace(b"\n", b"\r\n\r\n"), LOG.rstrip(), LOG.decode().encode("utf-16")])
def test_a_log_is_edited_however_it_was_saved(saved):
    assert edited_log(saved, {"insert": {}}) == edited_log(LOG, {"insert": {}})


def vector_of(folder, base, *edits):
    write_expected(folder, {"base": str(base), "edits": list(edits), "conforms": True, "findings": []})
    return read_vector(folder)


@pytest.mark.parametrize(("confidence", "broken"), [("high", set()), ("low", {"r13", "r14"})])
def test_only_a_changed_value_breaks_a_signed_log(tmp_path, confidence, broken):
    report = run_vector(vector_of(tmp_path, SIGNED, {"receipt": "r13", "set": {"/evidence/confidence": confidence}}))
    assert {finding.subject for finding in report.findings} == broken


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ([{"drop": "r016"}], "no receipt has the id `r016`.*did you mean"),
        ([{"insert": {"receipt_id": "r02"}}, {"drop": "r02"}], "2 receipts have the id `r02`"),
        ([{"receipt": "r02"}], "give `set` or `remove`"),
        ([{"receipt": "r02", "sett": {"a": 1}}], "`sett` does not go with `receipt`.*did you mean `set`"),
        ([{"receipt": "r02", "drop": "r02"}], "`drop` does not go with `receipt`"),
        ([{"receipt": "r02", "remove": "result"}], "`remove` must be a list"),
        ([{"receipt": "r02", "remove": ["results"]}], "`r02` has no `results`.*did you mean `result`"),
        ([{"receipt": "r02", "remove": ["/basis/1"]}], "has no `/basis/1`"),
        ([{"receipt": "r02", "set": {"/stat/x": 1}}], "has no `/stat/x`"),
        ([{"receipt": "r02", "set": {"/result/0": 1}}], "has no `/result/0`"),
        ([{"insert": "{}"}], "`insert` must be a mapping"),
        ([{"insert": {}, "before": "r02", "after": "r01"}], "not both"),
        ([{"path": "log.jsonl", "append": "{"}, {"drop": "r02"}], "receipt 17 is not a JSON object"),
        ([{"path": "../log.jsonl", "drop": "r02"}], "lies outside the input"),
        ([{"path": ".", "drop": "r02"}], "only a log has receipts"),
    ],
)
def test_an_edit_that_does_not_fit_is_refused(tmp_path, edits, cause):
    with pytest.raises(InputError, match=cause):
        run_vector(vector_of(tmp_path, SIGNED, *edits))


SCALARS = st.none() | st.booleans() | st.integers() | st.text() | st.decimals(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=12)


@settings(max_examples=60)
@given(VALUES)
def test_any_value_gets_from_a_written_vector_into_the_log(tmp_path_factory, value):
    vector = vector_of(tmp_path_factory.mktemp("vector"), SIGNED, {"receipt": "r01", "set": {"raw_request": value}})
    with laid_out(vector) as (path, _):
        assert parsed(Path(path).read_bytes().splitlines()[0])["raw_request"] == value


def test_vectors_new_writes_receipt_edits_and_pins_values(tmp_path):
    done = run_relcon(
        *("vectors", "new", tmp_path / "drafted", "--from", MISSION, "--end-after", "r13", "--drop", "r05"),
        *(
            "--insert-before",
            "r09",
            '{"receipt_id": "n1", "receipt_kind": "routing", "actor": "lead", "to": ["scout"]}',
        ),
        *("--insert", '{"receipt_id": "n2", "receipt_kind": "routing", "actor": "scout", "to": ["lead"]}'),
        *("--set", "r13", "/evidence/confidence", "0.80", "--set", "r01", "objective", "Assess it"),
        *("--remove", "r08", "expires_at"),
    )
    assert done.returncode == 0, done.stderr
    text, vector = (tmp_path / "drafted/expected.json").read_text(), read_vector(tmp_path / "drafted")
    assert '\n    {"receipt": "r13", "set": {"/evidence/confidence": 0.80}},\n' in text
    assert [next(iter(edit)) for edit in vector.expected["edits"]] == [
        *("end_after", "drop", "insert", "insert", "receipt", "receipt", "receipt")
    ]
    (finding,) = vector.expected["findings"]
    assert (finding["subject"], finding["observed"], finding["expected"]) == ("n2", "HOLD", "ALLOW")
    assert differences(vector, run_vector(vector).to_json()) == []


@pytest.mark.parametrize(
    ("source", "edit", "cause"),
    [(MISSION, ["--set", "r09", "to", "[scout]"], "not valid JSON"), (RELEASE, ["--drop", "report"], "only a log")],
)
def test_vectors_new_names_the_cause_of_a_bad_edit(tmp_path, source, edit, cause):
    done = run_relcon("vectors", "new", tmp_path / "bad", "--from", source, *edit)
    assert (done.returncode, cause in done.stderr, (tmp_path / "bad").exists()) == (2, True, False)


def test_the_digest_of_the_profile_is_not_pinned(tmp_path):
    run_relcon("vectors", "new", tmp_path / "pinned", "--base", BUILT_IN_VECTORS / "mission/profile-not-as-pinned")
    (finding,) = read_vector(tmp_path / "pinned").expected["findings"]
    assert (finding["expected"], "observed" in finding) == ("0" * 64, False)


@pytest.mark.parametrize("at", [None, "2026-07-02T00:00:00Z"])
def test_a_new_vector_keeps_the_time_of_its_base_unless_given_one(tmp_path, at):
    base = BUILT_IN_VECTORS / "mission/risk-review"
    run_relcon("vectors", "new", tmp_path / "new", "--base", base, *(["--at", at] if at else []))
    assert read_vector(tmp_path / "new").settings.get("at") == (at or read_vector(base).settings.get("at"))
