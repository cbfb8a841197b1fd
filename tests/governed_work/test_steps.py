"""`relcon.Work` and `relcon work`, on real repositories."""

import ast
import json
import runpy
import sys
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from support.shops import DISPATCH, DONE, JUDGMENT, PIN, PLAN, RETURN, REVIEW, Shop, git

import relcon
from relcon.cli.commands import relcon as command
from relcon.model.errors import InputError, UsageError
from relcon.work.evidence import words_of
from relcon.work.paths import written_paths

EXAMPLE = Path(__file__).parents[2] / "docs/examples/reviewed-change/change.py"


def receipts(shop):
    return [json.loads(line) for line in shop.log.read_text().splitlines()]


def refused(shop, step):
    """The rules that refuse a step, which must leave the log and the history as they were."""
    before = shop.log.read_bytes(), shop.git("rev-parse", "HEAD")
    with pytest.raises(relcon.Refused) as error:
        step()
    assert (shop.log.read_bytes(), shop.git("rev-parse", "HEAD")) == before
    return {finding.predicate for finding in error.value.findings}


def test_the_example_takes_eight_calls_and_verifies_against_its_repository(tmp_path, monkeypatch):
    calls = [ast.unparse(node.func) for node in ast.walk(ast.parse(EXAMPLE.read_text())) if isinstance(node, ast.Call)]
    assert len([name for name in calls if name.startswith(("work.", "relcon."))]) == 8
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLE))
    report = relcon.verify("run/log.jsonl", trust="run/trust.yaml", repo="shop", validator="both")
    assert (report.conforms, report.state, report.findings, report.coverage.gaps) == (True, "closed", [], ())
    assert git("shop", "log", "--format=%s").splitlines() == ["Round totals to whole cents", "Start the shop"]
    assert git("shop", "status", "--porcelain") == ""


def test_the_same_change_on_the_command_line(tmp_path):
    shop = Shop(tmp_path)

    def run(step, actor, *words, fields=None, status=0):
        arguments = ["work", step, str(shop.folder), *words, "--actor", actor, "--repo", str(shop.repo)]
        result = CliRunner().invoke(
            command, arguments, input=fields and yaml.safe_dump(fields), standalone_mode=False, catch_exceptions=False
        )
        assert result.return_value == status, result.output
        return result.output

    planned = run("plan", "lead", "--format", "json", fields=PLAN | {"grounds": PIN, "work_class": "code"})
    run("go", "operator", json.loads(planned)["digest"])
    run("dispatch", "lead", fields=DISPATCH)
    shop.write({"src/export.py": "1\n"})
    assert "touches  src/export.py" in run("return", "builder", fields=RETURN)
    assert "WORK_COMMIT_UNAUTHORIZED" in run("commit", "lead", "-m", "Early", status=1)
    review = run("review", "reviewer", fields=REVIEW | {"context_impact": "SAFETY_STOP"}).split()[1]
    assert "WORK_STOP_IGNORED" in run("commit", "lead", "-m", "Stopped", status=1)
    run("release", "operator", review, "--reason", "It is test data")
    run("commit", "lead", "-m", "--amend")
    with pytest.raises(UsageError, match="tried"):
        run("done", "operator", fields={"result": "pass"})
    with pytest.raises(UsageError, match="self"):
        run("done", "operator", fields=DONE | {"self": "x"})
    run("done", "operator", fields=DONE | {"saw": "src/export.py", "close": True})
    assert shop.git("log", "--format=%s").splitlines() == ["--amend", "By hand"]
    assert (shop.findings(), receipts(shop)[-1]["receipt_kind"]) == ([], "closure")


def test_a_step_is_recorded_whole_or_not_at_all_and_nothing_is_filled_in(tmp_path):
    shop = Shop(tmp_path)
    lacking = {name: value for name, value in PLAN.items() if name != "hard_stops"}
    assert refused(shop, lambda: shop.work.plan(actor="lead", grounds=PIN, work_class="code", **lacking))
    assert refused(shop, lambda: shop.work.plan(actor="lead", work_class="code", **PLAN)) == {"plans_follow_grounding"}
    with pytest.raises(InputError, match="no such file"):
        shop.work.plan(actor="lead", grounds="src/none.sql", work_class="code", **PLAN)
    shop.dispatched()
    with pytest.raises(UsageError, match="touches"):
        shop.hand_back(touches="NONE")


def test_the_seats_stay_apart(shop):
    shop.hand_back()
    marker = shop.root / "ran"
    own = REVIEW | {"rerun": [sys.executable, "-Sc", f"open({str(marker)!r}, 'w')"]}
    for actor in ("builder", "lead"):
        assert refused(shop, lambda actor=actor: shop.work.review(actor=actor, **own)) == {
            "receipts_come_from_their_seat"
        }
    assert refused(shop, lambda: shop.work.evidence("it runs", actor="stranger", run=own["rerun"]))
    assert not marker.exists()
    shop.review()
    assert refused(shop, lambda: shop.work.commit("Mine", actor="builder")) == {"receipts_come_from_their_seat"}
    alone = relcon.Work(shop.folder, shop.repo, actor="builder")
    with pytest.raises(UsageError, match="acts as builder"):
        alone.commit("Mine", actor="lead")
    with pytest.raises(relcon.Refused, match="MISSION_UNTRUSTED"):
        alone.mission.record({"receipt_kind": "solo_instruction", "actor": "operator", "unit": "change"})


def test_a_failing_check_stays_on_the_record(shop):
    shop.hand_back()
    failing = [sys.executable, "-Sc", "raise SystemExit('no rows')"]
    with pytest.raises(relcon.Refused, match="printed: no rows"):
        shop.review(rerun=failing)
    assert receipts(shop)[-1]["result"] == "fail"
    assert refused(shop, shop.review) == {"acceptance_leaves_no_check_failing"}
    shop.review(rerun=failing, verdict="NEEDS_REVISION")
    assert refused(shop, lambda: shop.work.commit("Anyway", actor="lead")) == {"commits_follow_review"}
    assert shop.hand_back({"src/rows.py": "1\n"})["touches"] == ["src/rows.py"]
    shop.land()
    with pytest.raises(relcon.Refused, match="WORK_DONE_UNVERIFIED"):
        shop.work.done(actor="operator", **DONE | {"result": "fail"}, close=True)
    assert (receipts(shop)[-1]["check"], shop.findings()) == ("real_surface", [])


def test_a_command_is_never_half_run(shop):
    shop.hand_back()
    with pytest.raises(UsageError, match="no shell"):
        shop.review(rerun="true && false")


@pytest.mark.parametrize(
    "command", ["true x&&false", "true x; false", "true & false", "true\nfalse", "true 2>&1 x|false"]
)
def test_an_operator_is_refused_however_it_is_spaced(command):
    with pytest.raises(UsageError, match="no shell"):
        words_of(command)


def test_a_quoted_operator_is_an_argument():
    assert words_of("""grep '|' "a\\";b" \\;\n""") == ["grep", "|", 'a";b', ";"]


@pytest.mark.parametrize("name", ["src/export.py", "src/new.py"])
def test_an_edit_after_the_return_or_the_review_is_named(shop, name):
    shop.hand_back()
    shop.write({name: "late\n"})
    assert refused(shop, shop.review)
    shop.hand_back({})
    shop.review()
    shop.write({name: "later\n"})
    with pytest.raises(relcon.Refused, match=f"differs from the candidate in {name}"):
        shop.work.commit("Export", actor="lead")


def test_evidence_lets_the_scope_grow(shop):
    assert refused(shop, lambda: shop.hand_back({"README.md": "Exports\n"})) == {"changes_stay_in_scope"}
    shop.work.evidence("README.md", actor="builder", run=REVIEW["rerun"])
    assert shop.hand_back({})["touches"] == ["README.md"]


def test_a_fold_is_verified_by_its_words_and_a_failed_plan_stays_failed(tmp_path):
    work = Shop(tmp_path).work
    first = work.plan(actor="lead", grounds=PIN, work_class="code", **PLAN)
    second = work.plan(actor="lead", **PLAN | {"outcome": "A UTF-8 export"})
    finding = {"summary": "No encoding", "kind": "determinate", "disposition": "act-on"}
    test = JUDGMENT | {"actor": "tester", "read": PIN, "findings": [finding]}
    work.pressure_test(draft=first["receipt_id"], fold=second["receipt_id"], verdict="PASS_WITH_FIXES", **test)
    finding["kind"] = "substantive"
    work.pressure_test(draft=second["receipt_id"], verdict="FAIL", **test)
    again = work.plan(actor="lead", note="Once more", **PLAN | {"outcome": "A UTF-8 export"})
    with pytest.raises(relcon.Refused, match="WORK_STOP_IGNORED"):
        work.go(again["digest"], actor="operator")


def hook(shop, text):
    shop.write({".git/hooks/pre-commit": f"#!/bin/sh\n{text}\n"})
    (shop.repo / ".git/hooks/pre-commit").chmod(0o755)


def test_work_goes_on_after_a_hook_has_refused_the_commit(shop):
    hook(shop, "! grep -r print src")
    shop.hand_back({"src/export.py": "print(1)\n"})
    with pytest.raises(InputError, match="git commit"):
        shop.land()
    assert shop.findings() == [("error", "recorded_commits_exist")]
    shop.hand_back()
    assert shop.land()["revision"] == shop.git("rev-parse", "HEAD")
    assert shop.findings() == []


def test_a_hook_that_changes_the_tree_is_found_out(shop):
    hook(shop, f"echo more >> {PIN}; git add {PIN}")
    shop.hand_back()
    with pytest.raises(InputError, match=f"a hook changed {PIN}"):
        shop.land()
    assert ("error", "real_commits_are_recorded") in shop.findings()


def test_guarded_writes_are_held_to_the_dispatch_with_no_setting(shop, monkeypatch):
    monkeypatch.chdir(shop.repo / "src")
    guard = shop.work.mission.guard

    def write(path, content="the text has src/schema.sql in it"):
        return Path(path).write_text(content)

    (shop.repo / "src/link").symlink_to("schema.sql")
    for tool in (
        guard("builder", "report", "write_file")(write),
        guard("builder", "propose_state_delta", "save")(write),
    ):
        for path in ("schema.sql", shop.repo / PIN, "link", "../README.md", shop.root / "outside"):
            with pytest.raises(relcon.Refused, match="WORK_SCOPE_EXPANDED"):
                tool(path)
        tool("export.py")
    with pytest.raises(relcon.Refused, match="pinned"):
        guard("builder", "report", "move_file")(lambda source, destination: None)("schema.sql", "old.sql")
    with pytest.raises(relcon.Refused, match="WORK_SEAT_VIOLATION"):
        guard("reviewer", "report", "Edit")(write)("export.py")
    assert guard("builder", "report", "read_file")(lambda path: Path(path).read_text())("schema.sql").startswith(
        "CREATE"
    )

    (shop.repo / "src/link").unlink()
    tool("orders.py", "orders = []\n")
    returned = shop.hand_back({})
    assert (returned["touches"], returned["unchanged"]) == (["src/export.py"], ["src/orders.py"])
    shop.review()
    tool("orders.py", "orders = []\n")
    assert refused(shop, lambda: shop.work.commit("Export", actor="lead")) == {"edits_need_a_new_review"}


def test_an_agents_hook_denies_an_edit_of_a_pin(shop):
    def decision(path, **more):
        event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "cwd": str(shop.repo)}
        event["tool_input"] = {"file_path": str(shop.repo / path), "old_string": "a", "new_string": "b", **more}
        words = ["mission", "hook", str(shop.folder), "--actor", "builder"]
        return CliRunner().invoke(command, words, input=json.dumps(event), standalone_mode=False).stdout

    assert '"deny"' in decision(PIN)
    assert '"deny"' in decision(PIN, command="view")
    assert '"deny"' not in decision("src/orders.py")
    assert receipts(shop)[-1]["written_paths"] == ["src/orders.py"]


@pytest.mark.parametrize(
    ("tool", "arguments", "paths"),
    [
        ("str_replace_based_edit_tool", {"command": "view", "path": "a"}, []),
        ("text_editor", {"command": "create", "path": "a"}, ["a"]),
        ("write_file", {"command": "view", "path": "a"}, ["a"]),
        ("apply_patch", {"path": "a", "input": "*** Begin Patch\n*** Delete File: b\n"}, ["a", "b"]),
        ("patch_file", {"path": "a", "diff": "--- old\n+++ new\n@@ -1 +1 @@\n"}, ["a"]),
    ],
)
def test_a_stray_argument_hides_no_write(tmp_path, tool, arguments, paths):
    assert written_paths(tool, arguments, str(tmp_path), str(tmp_path), None) == paths


@pytest.mark.parametrize(
    ("patch", "paths"),
    [
        ("*** Begin Patch\n*** Update File: src/a b\r\n*** Move to: src/c\n@@\n-x\n", ["src/a b", "src/c"]),
        ("*** Add File: src/a\n+*** Delete File: README.md\n*** Delete File: src/b\n", ["src/a", "src/b"]),
        ("--- /dev/null\n+++ b/src/a\t2026-07-01\n@@ -1 +1 @@\n--- a comment\n+++ another\n", ["src/a"]),
        ("diff --git a/src/a b/src/b\nrename from src/a\nrename to src/b\n", ["src/a", "src/b"]),
        ('diff --git "a/src/\\303\\251" "b/src/\\303\\251"\nold mode 100644\n', ["src/é"]),
    ],
)
def test_a_patch_is_an_edit_of_the_files_in_its_headers(shop, patch, paths):
    shop.work.mission.start("builder", "report", "patch", {"input": patch}, cwd=shop.repo)
    assert receipts(shop)[-1]["written_paths"] == paths


@pytest.mark.parametrize(
    ("tool", "arguments"), [("patch", {"input": f"*** Update File: {PIN}\n"}), ("write_file", {"name": PIN})]
)
def test_a_pin_is_held_however_a_call_names_it(shop, tool, arguments):
    with pytest.raises(relcon.Refused, match="pinned"):
        shop.work.mission.start("builder", "report", tool, arguments, cwd=shop.repo)


def test_the_same_path_in_another_project_is_outside_the_scope(shop):
    git(shop.root, "init", "other")
    git(shop.root, "clone", "shop", "clone")
    git(shop.repo, "init", "src/vendored")

    def write(path):
        shop.work.mission.start("builder", "report", "write_file", {"path": path}, cwd=shop.root)
        return receipts(shop)[-1]["written_paths"]

    for path in ("other/src/a.py", "src/a.py"):
        with pytest.raises(relcon.Refused, match="outside its scope"):
            write(path)
    assert write("shop/src/a.py") == write("clone/src/a.py") == ["src/a.py"]
    assert write("shop/src/vendored/a.py") == ["src/vendored/a.py"]


def test_a_folder_in_the_scope_needs_no_slash(tmp_path):
    shop = Shop(tmp_path).dispatched(scope=["src", "README.md"])
    assert receipts(shop)[-1]["scope"] == ["src/", "README.md"]
    assert shop.hand_back()["touches"] == ["src/export.py"]


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_git_cannot_be_told_to_overlook_a_pin(shop, flag):
    shop.git("update-index", flag, PIN, "README.md")
    shop.hand_back({"src/export.py": "1\n", "README.md": "A setting of this machine\n"})
    shop.write({PIN: "DROP TABLE orders;\n"})
    for step in (shop.review, shop.hand_back):
        with pytest.raises(UsageError, match=f"changes to {PIN} out"):
            step()


def test_an_edit_inside_a_pinned_submodule_is_seen(tmp_path):
    shop = Shop(tmp_path)
    git(tmp_path, "clone", "shop", "library")
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "vendor")
    shop.commit_by_hand({})
    shop.dispatched(pins="vendor/").hand_back({"src/export.py": "1\n", "vendor/build.log": "2\n"})
    with pytest.raises(UsageError, match="changes to vendor out"):
        shop.hand_back({"vendor/README.md": "Patched\n"})


def test_a_check_that_mends_the_candidate_has_not_passed_on_it(shop):
    shop.hand_back()
    before = shop.log.read_bytes()
    with pytest.raises(UsageError, match=r"the check changed src/export\.py"):
        shop.review(rerun="sh -c 'echo >> src/export.py'")
    assert shop.log.read_bytes() == before
    shop.write({"src/export.py": "def export(): ...\n"})
    assert shop.review(rerun="touch check.log")["verdict"] == "ACCEPTED"


def test_work_that_is_not_committed_is_done_only_as_it_was_accepted(shop):
    shop.hand_back()
    shop.review()
    shop.write({"src/late.py": "1\n"})
    with pytest.raises(relcon.Refused, match=r"differs from the candidate in src/late\.py"):
        shop.work.done(actor="operator", **DONE)
    (shop.repo / "src/late.py").unlink()
    shop.work.commit("Export", actor="lead")
    shop.write({"src/next.py": "1\n"})
    assert shop.work.done(actor="operator", **DONE)["receipt_kind"] == "work_done"


def test_an_orchestrator_works_solo_on_a_dispatch_to_itself(tmp_path):
    shop = Shop(tmp_path).dispatched(builder="lead")
    shop.work.mission.record({"receipt_kind": "solo_instruction", "actor": "operator", "unit": "change"})
    shop.write({"src/export.py": "1\n"})
    shop.work.hand_back(actor="lead", **RETURN)
    shop.work.commit("Export", actor="lead")
    assert shop.findings() == []


@pytest.mark.parametrize("name", ["README.md", "stray.txt", PIN])
def test_a_dirty_tree_is_reported_at_the_dispatch(tmp_path, name):
    shop = Shop(tmp_path)
    shop.write({name: "left over\n"})
    with pytest.raises(relcon.Refused, match=f"has a change to `{name}` already"):
        shop.dispatched()
    shop.git("stash", "--include-untracked")
    assert "already_changed" not in shop.dispatch()
    shop.write({"src/export.py": "begun\n"})
    assert shop.dispatch()["already_changed"] == ["src/export.py"]
    shop.hand_back()
    assert "already_changed" not in shop.dispatch()
