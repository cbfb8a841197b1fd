"""Groups the findings of one rule, and chooses those that a person is shown."""

from collections.abc import Sequence
from typing import NamedTuple

from relcon.model.limits import LIMITS
from relcon.model.report import Finding

SEVERITIES = ("error", "warning", "waived")


class Group(NamedTuple):
    shown: list[tuple[int, Finding]]  # each with its index in the report
    total: int

    @property
    def first(self) -> Finding:
        return self.shown[0][1]


def grouped(findings: Sequence[Finding], limit: int = LIMITS.findings_shown) -> list[Group]:
    """Errors come first. The groups share the limit and each shows at least one, so a flood hides no other fault."""
    by_rule: dict[tuple[str, str, str], list[int]] = {}
    for index, finding in enumerate(findings):
        by_rule.setdefault((finding.severity, finding.code, finding.predicate), []).append(index)
    shares = dict(zip(by_rule, shares_of(limit, list(map(len, by_rule.values()))), strict=True))
    return [
        Group([(index, findings[index]) for index in by_rule[key][: shares[key]]], len(by_rule[key]))
        for key in sorted(by_rule, key=lambda key: SEVERITIES.index(key[0]))
    ]


def shares_of(limit: int, sizes: Sequence[int]) -> list[int]:
    """How many members of each group to show: at least one, and what a small group leaves goes to the larger ones."""
    shares = [0] * len(sizes)
    for done, number in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[number] = max(1, min(sizes[number], limit // (len(sizes) - done)))
        limit -= shares[number]
    return shares


def by_turns(groups: list[Group]) -> list[tuple[int, Finding]]:
    """The first finding of every group, then the second of every group, and so on."""
    ranked = ((rank, member) for group in groups for rank, member in enumerate(group.shown))
    return [member for _, member in sorted(ranked, key=lambda pair: pair[0])]
