"""Judges a whole log, for `check` and `verify`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple

from relcon.facts.mission import GovernanceChange, Intake, LinkedRelease, MissionLog
from relcon.mission.history import History
from relcon.mission.lines import digest_of_bytes
from relcon.mission.logfile import LogFile
from relcon.mission.opening import open_history, trust_of
from relcon.model.errors import UsageError
from relcon.model.options import Options
from relcon.model.proofs import LOG, Parts
from relcon.model.report import Finding, Gap, Report
from relcon.model.values import Instant
from relcon.validation import judge


class Beside(NamedTuple):
    """What there is to say of something that was, or could have been, given beside a log."""

    remark: Callable[[], str | None] = lambda: None  # asked for once the facts have been judged
    gaps: Sequence[Gap] = ()


# Adds facts from outside the log to its graph.
Companion = Callable[[History], Beside]


def judge_log(path: str, options: Options, companions: Iterable[Companion] = ()) -> Report:
    """Reads the file once, under a lock that keeps out a writer's half-written line."""
    file = LogFile(path, is_read_once=True)
    with file.locked() as opened:
        lines = file.new_lines(opened)
    return judge_lines(path, os.path.basename(path), lines, file.torn, options, companions)


def judge_lines(
    path: str, name: str, lines: list[bytes], torn_bytes: int, options: Options, companions: Iterable[Companion]
) -> Report:
    """`name` is what findings call the log."""
    # 1. What the caller trusts and expects comes from the caller alone, and never from the log.
    if options.verify and options.trust is None:
        raise UsageError("a log is verified against a trust file, which says whose key is whose; give --trust FILE")
    trust, expected_head = trust_of(options), options.head and _digest(options.head)

    # 2. The rules are the stricter of those that the caller and the intake name.
    history = open_history(name, lines, options.profile, trust, options.at)

    # 3. Observe each receipt with the digest of its line, who signed it, and how the file ends.
    history.observe_signatures(history.read(lines))
    log = history.observe_end(torn_bytes, Instant.now(), options.verify, expected_head)

    # 4. Keep what an export needs in order to prove all that.
    proofs = history.graph.proofs
    proofs.is_verifying, proofs.signed[LOG] = options.verify, partial(_signed_lines, history)
    if trust is not None:
        trust.record_in(history.graph)

    # 5. Observe what was given beside the log: releases, a trace or a repository.
    beside = [observe(history) for observe in companions]

    # 6. The rules judge all of it, and none passes on facts that were not observed.
    gaps = [*_gaps(history, options), *(gap for one in beside for gap in one.gaps)]
    judgement = judge(history.profile, history.graph, history.mission_id or name, options.validator, gaps)

    # 7. The profile sums up its findings in the four answers of `verify`.
    answers = _answers(history, log, judgement.findings) if options.verify else {}

    # 8. Build the report, once.
    summary = ", ".join(f"{question.replace('_', ' ')}: {'yes' if yes else 'no'}" for question, yes in answers.items())
    remarks = [summary, _other_rules(history), _left_unresolved(history), *(one.remark() for one in beside)]
    details: dict[str, Any] = {"receipts": len(history.receipts), "head": history.head, "stages": history.stages()}
    return judgement._replace(findings=history.with_excerpts(judgement.findings)).report(
        path,
        digest=sha256(b"\n".join(lines)).hexdigest(),
        state=history.state,
        checked={"receipts": len(history.receipts)},
        remarks=list(filter(None, remarks)),
        details={"mission": details | answers},
    )


def _signed_lines(history: History) -> Parts:
    """An unsigned log proves nothing, and a line with a credential must not leave."""
    if all(receipt.signature is None for receipt in history.receipts):
        return []
    secret = {receipt.line_digest for receipt in history.receipts if receipt.credentials_found}
    return [None if secret and digest_of_bytes(line) in secret else line.decode() for line in history.source.lines]


def _gaps(history: History, options: Options) -> Iterator[Gap]:
    last, rules = history.last, history.rules
    if options.trust is None and last is not None and last.signature is not None:
        lacks = ("ReceiptSeal", "MissionTrust")
        yield Gap("signatures were not checked; give --trust FILE", lacks=lacks, proviso="signatures not checked")
    if last is not None and not options.verify and rules.ending_at(history.end) is None:
        # No rule lacks a fact: those on completeness apply only when `verify` asks.
        yield Gap("the mission is open, so lines may be missing from the end of its log; `verify --head` checks that")
    records: list[Intake | GovernanceChange] = [*Intake.all(history.graph), *GovernanceChange.all(history.graph)]
    if unused := sorted({digest for record in records for digest in record.house_rules} - {*history.house_rules}):
        yield Gap("receipts were recorded under these house profiles, whose rules were not run", tuple(unused))
    given = {release.content_digest for release in LinkedRelease.all(history.graph)}
    if absent := sorted(digest for digest in rules.cited_releases(history.end) if digest not in given):
        yield Gap("these cited releases were not given, and so not checked", tuple(absent), ("LinkedRelease",))


def _other_rules(history: History) -> str | None:
    name, digest = history.rules.profile_at(history.end), history.rules.profile_digest_at(history.end)
    if digest in (None, f"sha256:{history.profile.identity.sha256}"):
        return None
    return f"the log was put under `{name}` with the digest {digest}, not under these rules"


def _left_unresolved(history: History) -> str | None:
    """A lawful ending need not be clean. The issues are free text that may hold a secret, so they are counted."""
    ending = history.rules.ending_at(history.end)
    if ending is None or not ending.unresolved_issues:
        return None
    return f"the mission has ended with unresolved issues: {len(ending.unresolved_issues)}; its ending lists them"


def _answers(history: History, log: MissionLog, findings: Iterable[Finding]) -> dict[str, bool]:
    """An answer is yes only if the profile says so despite each code that was found."""
    rules = history.rules
    codes = {None, *(finding.code for finding in findings if finding.severity == "error")}
    return {
        "intact": all(rules.is_intact_despite(log, code) for code in codes),
        "complete": all(rules.is_complete_despite(code) for code in codes),
        "signers_trusted": all(rules.is_trusted_despite(code) for code in codes),
        "signers_authorized": all(rules.is_authorized_despite(code) for code in codes),
    }


def _digest(written: str) -> str:
    digits = written.strip().lower().removeprefix("sha256:")
    if not re.fullmatch("[0-9a-f]{64}", digits):
        raise UsageError("--head takes the SHA-256 digest of a log's last line, as `mission record` prints it")
    return "sha256:" + digits
