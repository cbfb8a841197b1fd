import json
import random
import shlex
import sys
from pathlib import Path

import pytest
from support.commands import run
from support.tiny_profile import write_profile

from relcon.language.dead_rules import can_fail
from relcon.language.formatter import format_rules
from relcon.language.syntax import tokens
from relcon.model.errors import InputError, UsageError
from relcon.profile.files import DATA
from relcon.profile.source import read_profile

EXAMPLES = Path(DATA, "docs/examples")
COUNTING = """
rule few_inputs: TOO_MANY {
  for a in Artifact
  require count(a.derived_from | a.summarizes) <= 1
  require a.id != "forbidden"
}
"""


@pytest.fixture
def acme(tmp_path):
    run("profile", "new", tmp_path / "acme")
    return tmp_path / "acme"


@pytest.mark.parametrize("parent", ["release", "mission", "harness"])
def test_a_new_profile_is_complete(tmp_path, parent):
    folder = tmp_path / "2 my rules"
    run("profile", "new", folder, "--extends", parent)
    assert run("profile", "check", folder) == (0, "my-2-my-rules: 1 rule(s), 2 vector(s), 0 problem(s)\n")
    assert run("profile", "fmt", folder, "--check") == (0, "")
    with pytest.raises(UsageError, match="already exists"):
        run("profile", "new", folder)


def test_check_finds_untested_and_dead_rules(acme):
    (acme / "more.rules").write_text("\nrule dead: X { for a in Artifact require has a.id }")
    status, output = run("profile", "check", acme)
    assert status == 1
    assert "more.rules:2: require 1 of rule `dead` can never fail" in output
    assert "more.rules:2: no vector fails rule `dead`" in output


@pytest.mark.parametrize(
    ("body", "fires"),
    [
        ("require true", False),
        ("require count(i.tags) >= 0", False),
        ("require has i.size or not has i.size", False),
        ("where has i.size and i.size > 5 require i.size > 3", False),
        ('where i.id == "a" and i.id == "b" require false', False),
        ("where has i.level require i.level >= low", False),
        ("where has i.area require i.area <= world", False),
        ("where i is Box require i is Item", False),
        ("where has i.size and i.size > 3 require i.size >= 4", True),
        ("where has i.area require i.area <= east or i.area >= east", True),
        ("require i.level >= low", True),
        ("require i.size == i.size", True),
        ("require i is Box", True),
        ("require i.seq > count(i.tags)", True),
    ],
)
def test_which_rules_can_fire(tmp_path, body, fires):
    source = read_profile(write_profile(tmp_path, f"rule r: X {{ for i in Item {body} }}"))
    rule = source.program.rules["r"]
    assert can_fail(source.schema, source.program, rule, rule.requirements[0]) == fires


def test_format_lays_out_and_keeps_comments():
    written = '# top\nrule r:X warning{"Why."for a in A,b in a .c\n\n\n# why\n'
    written += 'require f( a,-1 )-2>0 # end\n and(b)}code X{"m"}'
    assert format_rules(written, "a.rules") == (
        '# top\nrule r: X warning {\n  "Why."\n  for a in A, b in a.c\n\n  # why\n  require f(a, -1) - 2 > 0  # end\n'
        '    and (b)\n}\n\ncode X {\n  "m"\n}\n'
    )


@pytest.mark.long
@pytest.mark.parametrize("path", sorted(Path(DATA, "profiles").rglob("*.rules")), ids=lambda path: path.name)
def test_built_in_rules_are_formatted_and_any_spacing_settles(path):
    text, chance = path.read_text("utf-8"), random.Random(3)
    assert format_rules(text, str(path)) == text
    gaps = [" ", "   ", "\n", "\r\n\n\n\t", " # note\n"]
    scattered = "".join(token + ("\n" if token.type == "COMMENT" else chance.choice(gaps)) for token in tokens(text))
    once = format_rules(scattered, str(path))
    assert tokens(once) == tokens(scattered)
    assert format_rules(once, str(path)) == once


def test_run_prints_differences_in_codes_subjects_and_values(acme):
    wanted = [
        {"code": "ACME_EVIDENCE_UNSOURCED", "subject": "survey", "observed": "x"},
        {"code": "OTHER", "subject": "s"},
    ]
    for name, findings in (("unsourced", wanted), ("sourced", [])):
        path = acme / "vectors" / name / "expected.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | {"findings": findings}))
    (acme / "vectors/sourced/bundle/stray.txt").write_text("")
    status, output = run("vectors", "run", acme)
    assert status == 1
    for words in ("missing OTHER on s", "unexpected RELEASE_FILE_UNDECLARED on stray.txt", "observed is None, not 'x'"):
        assert words in output


def test_no_vectors_is_a_failure(tmp_path):
    assert run("vectors", "run", tmp_path)[0] == 1


def test_mutants_survive_until_a_vector_or_an_argument_covers_them(acme):
    (acme / "more.rules").write_text(COUNTING)
    base = acme / "vectors/study"
    run("vectors", "new", base, "--from", EXAMPLES / "market-study")
    status, output = run("vectors", "run", acme, "--mutate")
    assert status == 1
    assert [line for line in output.splitlines() if "SURVIVED" in line] == [
        "SURVIVED few_inputs: drop require 1",
        "SURVIVED few_inputs: drop require 2",
    ]
    run(
        "vectors",
        "new",
        acme / "vectors/two",
        "--base",
        base,
        "--replace",
        "release.yaml",
        "[ledger]",
        "[ledger, survey]",
    )
    (acme / "vectors/equivalent-mutants.json").write_text('{"few_inputs: drop require 2": "An argument."}')
    assert run("vectors", "run", acme, "--mutate")[0] == 0
    run(
        "vectors",
        "new",
        acme / "vectors/id",
        "--base",
        base,
        "--replace",
        "release.yaml",
        "id: charts",
        "id: forbidden",
    )
    assert "STALE in equivalent-mutants.json: few_inputs: drop require 2" in run("vectors", "run", acme, "--mutate")[1]


@pytest.mark.parametrize(
    ("arguments", "summary"),
    [
        (["-m", "relcon"], "2 passed, 0 failed"),
        (["-c", 'print(\'{"conforms": true, "findings": []}\')'], "1 passed, 1 failed"),
        (["-c", 'print(\'{"conforms": true, "findings": []}\'); exit(1)'], "0 passed, 2 failed"),
        (["-c", "print('looks good')"], "0 passed, 2 failed"),
    ],
)
def test_another_validator(acme, arguments, summary):
    assert summary in run("vectors", "run", acme, "--command", shlex.join([sys.executable, *arguments]))[1]


def test_another_validator_is_told_the_class_of_plain_data(tmp_path):
    (tmp_path / "shop.yaml").write_text("name: shop\nports: [{number: 443}]\n")
    (tmp_path / "port.yaml").write_text("number: 443\n")
    run("profile", "new", tmp_path / "shops", "--from", tmp_path / "shop.yaml")
    run("vectors", "new", tmp_path / "shops/vectors/port", "--from", tmp_path / "port.yaml", "--as", "Port")
    command = shlex.join([sys.executable, "-m", "relcon"])
    assert "2 passed, 0 failed" in run("vectors", "run", tmp_path / "shops", "--command", command)[1]


@pytest.mark.parametrize("edit", [["--delete", "../../outside"], ["--replace", "release.yaml", "absent", "x"]])
def test_a_bad_edit_leaves_no_vector(acme, edit):
    with pytest.raises(InputError):
        run("vectors", "new", acme / "vectors/bad", "--base", acme / "vectors/sourced", *edit)
    assert not (acme / "vectors/bad").exists()


def test_explain_gives_examples_and_rules(acme):
    output = run("explain", "sip_rc_artifact_contradiction")[1]
    assert all(heading in output.splitlines() for heading in ("SIP_RC_ARTIFACT_CONTRADICTION", "Bad", "Good", "Rules"))
    assert "acme_evidence_has_source" in run("explain", "ACME_EVIDENCE_UNSOURCED", "--profile", acme)[1]
    with pytest.raises(UsageError, match="did you mean `MISSION_OWNER_DRIFT`"):
        run("explain", "MISSION_OWNER_DRIF")


@pytest.mark.parametrize("stated", [{"command": "verfy"}, {"findings": {}}, {"base": 1}, {"edits": "none"}])
def test_a_vector_with_a_value_that_would_be_ignored_is_refused(tmp_path, stated):
    (tmp_path / "expected.json").write_text(json.dumps({"conforms": True, "findings": []} | stated))
    with pytest.raises(InputError, match=f"`{next(iter(stated))}` must be"):
        run("vectors", "run", tmp_path)
