"""The work of a check is counted in lines of Python run, which no busy machine can disturb."""

import json
from hashlib import sha256
from pathlib import Path

import pytest
from support.work import lines_run

import relcon

EXAMPLE = Path(__file__).parents[2] / "docs/examples/governed-work.jsonl"
AT = "2026-07-01T10:00:00Z"


def write_long_log(path, receipts, one_unit):
    """The example's cycle from plan to done, repeated with new ids and digests."""
    example = [json.loads(line) | {"at": AT} for line in EXAMPLE.read_text().splitlines()]
    start = [receipt["receipt_kind"] for receipt in example].index("work_unit") + one_unit
    cycle = example[start:-1]
    names = {receipt["receipt_id"] for receipt in cycle}

    def renamed(key, value, turn):
        if isinstance(value, list):
            return [renamed(key, item, turn) for item in value]
        if not isinstance(value, str) or key in ("receipt_kind", "action", "check"):
            return value
        if value.startswith("sha256:"):
            return "sha256:" + sha256(f"{value}{turn}".encode()).hexdigest()
        return f"{value}.{turn}" if value in names else value

    turns = range(receipts // len(cycle))
    body = [{key: renamed(key, value, turn) for key, value in one.items()} for turn in turns for one in cycle]
    log = [*example[:start], *body, example[-1] | {"basis": []}]
    path.write_text("".join(json.dumps(receipt) + "\n" for receipt in log))
    return path


@pytest.mark.parametrize("one_unit", [False, True], ids=["many units", "one unit"])
def test_work_grows_in_step_with_the_log(one_unit, tmp_path):
    def work(size):
        log = write_long_log(tmp_path / "log.jsonl", size, one_unit)
        return lines_run(lambda: relcon.check(log, at=AT).conforms)

    relcon.check(EXAMPLE, at=AT)  # loads the profile, which is not to be counted
    assert work(5000) < 10.5 * work(500)


def test_a_long_log_conforms(tmp_path):
    assert relcon.check(write_long_log(tmp_path / "log.jsonl", 20_000, one_unit=False), at=AT).conforms
