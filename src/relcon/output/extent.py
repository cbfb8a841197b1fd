"""How far a check went, which every verdict says beside whether it passed."""

from typing import NamedTuple

from relcon.model.report import Report

PARTLY_CHECKED, CHECKED, FROZEN, VERIFIED = LEVELS = ("partly checked", "checked", "frozen", "verified")


class Extent(NamedTuple):
    level: str
    provisos: list[str]  # what qualifies the level, in a few words each
    amount: str  # such as `6 files`; empty if the input has no such measure

    def __str__(self) -> str:
        provisos = f" ({', '.join(self.provisos)})" if self.provisos else ""
        return self.level + provisos + (f": {self.amount}" if self.amount else "")


def extent_of(report: Report) -> Extent | None:
    """None if nothing was judged."""
    if report.error:
        return None
    provisos = list(dict.fromkeys(gap.proviso for gap in report.coverage.gaps if gap.proviso))
    if incomplete := sum(predicate.status == "incomplete" for predicate in report.predicates):
        provisos.append(amount(incomplete, "rules") + " incomplete")
    # Only `verify` answers whether a log is intact.
    if report.publishable or (report.conforms and report.details.get("mission", {}).get("intact")):
        level = VERIFIED
    elif report.state == FROZEN:
        level = FROZEN
    else:
        level = PARTLY_CHECKED if provisos else CHECKED
    return Extent(level, provisos, next((amount(n, things) for things, n in report.coverage.checked.items()), ""))


def amount(number: int, things: str) -> str:
    return f"{number:,} {things.removesuffix('s') if number == 1 else things}"
