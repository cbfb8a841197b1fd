import asyncio
import json
import os
from threading import Timer

import pytest
from click.testing import CliRunner
from support.gateways import LETTER, TEAM, euros, opened, receipts

import relcon
from relcon.cli.mission import mission as commands
from relcon.model.errors import InputError, UsageError


def run(*arguments, input=None):
    done = CliRunner().invoke(commands, list(map(str, arguments)), input, standalone_mode=False, catch_exceptions=False)
    return done.return_value, done.stdout


def escalate(mission, arguments=LETTER):
    with pytest.raises(relcon.Refused) as raised:
        mission.start("clerk", "report", "send_mail", arguments)
    return raised.value.refusal


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("relcon: 1", "relcon: 2", 1, "relcon: 1"),
        ("owner: lead", "ownr: lead", 5, "did you mean `owner`"),
        ("objective: Pay July's invoices\n", "", 1, "`objective` is missing"),
        ("  clerk:", "  ../clerk:", 7, "key file"),
        ("  clerk:", "  operator:", 7, "no limit binds the root"),
        ("relation: execution", "relation: executor", 8, "executor"),
        ("relation: execution", "key: absent.pub", 8, "absent.pub"),
        ("max: 100", "max: lots", 11, "must be a number"),
        ("max: 100", "max: ", 11, "no value"),
        ("max: 100", "maximum: 100", 11, "unknown key"),
        ("{in: [EUR]}", "", 11, "`currency` has no limit"),
        ("{in: [EUR]}", "{}", 11, "`currency` has no limit"),
        ("send_mail:", "send_*:", 12, "name each tool"),
        ("min: 0", "min: 101", 11, "above `max`"),
        ("calls: 20", "calls: 2.5", 11, "whole number"),
        ("matches: '", "matches: '(", 12, "pattern"),
        ("approval: true", "approval: maybe", 12, "true or false"),
        ("root: operator", "root: operator\nprofile: harnes", 5, "harnes"),
    ],
)
def test_a_wrong_team_file_gets_its_line_and_writes_nothing(tmp_path, old, new, line, cause):
    (tmp_path / "team.yaml").write_text(TEAM.replace(old, new))
    with pytest.raises(InputError, match=cause) as raised:
        relcon.Mission.open(tmp_path / "team.yaml", tmp_path / "new/m")
    assert raised.value.location.line == line
    assert os.listdir(tmp_path) == ["team.yaml"]


def test_a_mission_is_never_opened_over_another(tmp_path):
    head = opened(tmp_path).head
    with pytest.raises(UsageError, match="in use"):
        opened(tmp_path)
    assert relcon.Mission(tmp_path / "m").head == head


def test_quotes_decide_the_type_of_a_listed_value(tmp_path):
    mission = opened(tmp_path, 'pick: {limits: {one: {in: [5, "6", true, NO, 007]}}}')
    for value, is_allowed in [
        (5, True),
        ("5", False),
        ("6", True),
        (6, False),
        (True, True),
        ("NO", True),
        ("007", True),
    ]:
        assert bool(mission.decide("clerk", "report", "pick", arguments={"one": value})) is is_allowed


def test_a_grant_stays_with_the_team_file_and_never_reaches_the_mission(tmp_path):
    mission = opened(tmp_path, "edit: {limits: {path: {under: [.]}}}\nshell:")
    (tmp_path / "work/link").symlink_to(tmp_path / "m")
    assert mission.decide("clerk", "report", "read_file", arguments={"path": "a"}, cwd=tmp_path / "work")
    assert not mission.decide("clerk", "report", "read_file", arguments={"path": "work/a"}, cwd=tmp_path.parent)
    mission.start("clerk", "report", "edit", {"path": "more", "text": "m"}, cwd=tmp_path)
    for tool, arguments in [
        ("edit", {"path": "m"}),
        ("edit", {"path": ["a", "work/link/log.jsonl"]}),
        ("shell", {"command": "cat 'm/keys/operator.key' | head"}),
    ]:
        with pytest.raises(relcon.Refused, match="own files"):
            mission.start("clerk", "report", tool, arguments, cwd=tmp_path)
    assert len(receipts(tmp_path, "refusal")) == 3


def test_a_word_with_no_slash_does_not_reach_the_mission(tmp_path):
    mission = opened(tmp_path, "shell:")
    (tmp_path / "work/link").symlink_to(tmp_path / "m/keys/operator.key")
    for command, cwd in [("cat operator.key", "m/keys"), ("true>log.jsonl", "m"), ("cat link", "work")]:
        with pytest.raises(relcon.Refused, match="own files"):
            mission.start("clerk", "report", "shell", {"command": command}, cwd=tmp_path / cwd)
    for command, cwd in [("echo m log.jsonl", "."), ("echo " + "x" * 5000, "."), ("pwd", "m")]:
        mission.start("clerk", "report", "shell", {"command": command}, cwd=tmp_path / cwd)


def test_a_value_of_another_type_is_not_called_missing(tmp_path):
    mission = opened(tmp_path)
    for tool, arguments, ending in [
        ("pay", {"amount": "5", "currency": "EUR"}, "is nothing of the kind"),
        ("pay", {"amount": 101, "currency": "EUR"}, "is 101"),
        ("send_mail", {"to": 5}, "is nothing of the kind"),
    ]:
        with pytest.raises(relcon.Refused) as raised:
            mission.start("clerk", "report", tool, arguments)
        assert any(finding.message.endswith(ending) for finding in raised.value.findings)


def test_a_stop_needs_no_reason_and_a_second_one_does_not_blame_the_log(tmp_path):
    assert opened(tmp_path).stop()["reason"] == "stopped before the work was done"
    status, said = run("stop", tmp_path / "m")
    assert status == 1 and "with this receipt does not conform" in said


def test_a_file_address_is_judged_by_its_real_path(tmp_path):
    mission = opened(
        tmp_path, f"resources/read: {{limits: {{uri: {{under: ['{(tmp_path / 'my notes').as_uri()}']}}}}}}"
    )
    (tmp_path / "my notes").mkdir()
    (tmp_path / "my notes/link").symlink_to(tmp_path)
    for rest, is_allowed in [("/a.txt", True), ("/link/a.txt", False), ("/%2e%2e/a.txt", False), ("/a?/../..", False)]:
        uri = (tmp_path / "my notes").as_uri() + rest
        assert bool(mission.decide("clerk", "observe", "resources/read", arguments={"uri": uri})) is is_allowed


def test_an_actor_may_keep_its_key_elsewhere(tmp_path):
    relcon.keygen(tmp_path / "clerk.key")
    opened(tmp_path, team=TEAM.replace("relation: execution", "key: clerk.key.pub"))
    assert not (tmp_path / "m/keys/clerk.key").exists()
    theirs = relcon.Mission(tmp_path / "m/log.jsonl", trust=tmp_path / "m/trust.yaml", key=tmp_path / "clerk.key")
    assert theirs.start("clerk", "report", "pay", euros(1))


def test_the_inbox(tmp_path):
    mission, folder = opened(tmp_path), tmp_path / "m"
    first, second, third = (escalate(mission, LETTER | {"body": body}) for body in "abc")
    listed = json.loads(run("pending", folder, "--format", "json")[1])
    assert [(one["id"], one["tool"], one["arguments"]["body"]) for one in listed][1] == (second, "send_mail", "b")
    assert '"body":"c"' in run("pending", folder)[1]

    assert run("approve", folder, first, "--actor", "clerk")[0] == 1
    assert run("approve", folder, first)[0] == 0
    assert run("approve", folder, first)[0] == 1
    by_parts = ["--key", folder / "keys/operator.key", "--trust", folder / "trust.yaml"]
    assert run("deny", folder / "log.jsonl", second, *by_parts)[0] == 0
    assert [mission.wait(one, 0) for one in (first, second, third)] == ["ALLOW", "DENY", None]

    status, output = run("stop", folder)
    assert status == 0 and f"unresolved: {third}" in output
    assert run("close", folder)[0] == 1
    assert relcon.verify(folder / "log.jsonl", trust=folder / "trust.yaml").conforms


def test_revoking(tmp_path):
    mission = opened(tmp_path)
    assert run("revoke", tmp_path / "m", "clerk")[0] == 0
    assert not mission.decide("clerk", "report", "pay", arguments=euros(1))
    with pytest.raises(UsageError, match="no grant in force"):
        mission.revoke("clerk")


def test_waiting_for_a_ruling(tmp_path):
    operator, agent = opened(tmp_path), relcon.Mission(tmp_path / "m", actor="clerk")
    first, second = escalate(agent), escalate(agent, LETTER | {"body": "other"})
    Timer(0.1, operator.approve, [first]).start()
    assert agent.wait(first, 30) == "ALLOW"

    async def wait_while_denied():
        asyncio.get_running_loop().call_later(0.1, operator.deny, second)
        return await agent.wait_async(second, 30)

    assert asyncio.run(wait_while_denied()) == "DENY"


def hook(folder, name, tool, arguments, *options, **more):
    event = {"hook_event_name": name, "cwd": str(folder), "tool_name": tool, "tool_input": arguments, **more}
    return json.loads(run("hook", folder / "m", "--actor", "clerk", *options, input=json.dumps(event))[1])


def test_the_hook_for_claude_code(tmp_path):
    opened(tmp_path)
    for call in "ab":
        assert hook(tmp_path, "PreToolUse", "read_file", {"path": "work/a"}, tool_use_id=call) == {}
    denied = hook(tmp_path, "PreToolUse", "read_file", {"path": "team.yaml"}, tool_use_id="c")["hookSpecificOutput"]
    assert (denied["hookEventName"], denied["permissionDecision"]) == ("PreToolUse", "deny")
    assert "must be a path under" in denied["permissionDecisionReason"]
    hook(tmp_path, "PostToolUse", "read_file", {"path": "work/a"}, tool_use_id="a", tool_response={"file": "text"})
    hook(tmp_path, "PostToolUseFailure", "read_file", {"path": "work/a"}, tool_use_id="b", error="no such file")
    started = [one["receipt_id"] for one in receipts(tmp_path, "execution")]
    results = [(one["execution"], one["status"]) for one in receipts(tmp_path, "execution_result")]
    assert results == list(zip(started, ["succeeded", "failed"], strict=True))


def test_the_hook_for_gemini_cli(tmp_path):
    mission = opened(tmp_path)
    assert hook(tmp_path, "BeforeTool", "send_mail", LETTER)["decision"] == "deny"
    Timer(0.3, mission.approve, [mission.pending()[0]["id"]]).start()
    assert hook(tmp_path, "BeforeTool", "send_mail", LETTER, "--wait", "30") == {}
    for amount in (1, 2):
        assert hook(tmp_path, "BeforeTool", "pay", euros(amount)) == {}
    hook(tmp_path, "AfterTool", "pay", euros(1), tool_response={"llmContent": "paid"})
    assert [call["arguments"] for call in mission.show()["unfinished_calls"]] == [{"to": LETTER["to"]}, euros(2)]


@pytest.mark.parametrize(
    "event",
    [
        "",
        "[]",
        '{"tool_name": "pay"}',
        '{"hook_event_name": "PreToolUse", "tool_name": "pay"}',
        '{"hook_event_name": "preToolUse", "tool_name": "pay", "tool_input": {}}',
        '{"hook_event_name": "PostToolUse", "tool_name": "pay", "tool_input": {}}',
    ],
)
def test_an_event_that_cannot_be_judged_is_an_error_with_a_receipt(tmp_path, event):
    opened(tmp_path)
    with pytest.raises(InputError):
        run("hook", tmp_path / "m", "--actor", "clerk", input=event)
    assert len(receipts(tmp_path, "refusal")) == 1


def test_a_missions_folder_is_not_taken_for_a_bundle(tmp_path):
    (tmp_path / "team.yaml").write_text(TEAM)
    relcon.Mission.open(tmp_path / "team.yaml", tmp_path / "run")
    (tmp_path / "run/keys").rename(tmp_path / "keys")
    with pytest.raises(InputError, match=r"give its log, .*run/log\.jsonl"):
        relcon.check(tmp_path / "run")
    (tmp_path / "run/report.md").write_text("The log of this work is attached.\n")
    assert relcon.check(tmp_path / "run").state == "validated"


def test_a_team_file_may_state_a_risk_and_gaps_with_a_route_that_fits(tmp_path):
    def open_with(name, text):
        (tmp_path / "team.yaml").write_text(TEAM + text)
        return relcon.Mission.open(tmp_path / "team.yaml", tmp_path / name)

    with pytest.raises(InputError, match="bounded_mandate_route"):
        open_with("unfit", "risk: high\n")
    with pytest.raises(InputError, match="low, medium, high") as raised:
        open_with("misspelt", "risk: hihg\n")
    assert raised.value.location.line == TEAM.count("\n") + 1
    with pytest.raises(relcon.Refused, match="audit"):
        open_with("high", "risk: high\nroute: embedded_audit_route\n").close()
    with pytest.raises(relcon.Refused, match="lacking on: the supplier"):
        open_with("gaps", "evidence_gaps: the supplier\nroute: recon_or_hold_route\n").close()
