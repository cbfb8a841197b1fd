"""What a profile says about each of its codes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from relcon.model.errors import UsageError, did_you_mean
from relcon.model.rules import CodeInfo, RuleInfo
from relcon.profile.compiled import Profile
from relcon.profile.files import built_in_profiles
from relcon.profile.loading import load_profile


class Explanation(NamedTuple):
    info: CodeInfo
    rules: list[RuleInfo]
    shapes: list[str]


def explanations(profile: Profile) -> dict[str, Explanation]:
    used = [*(rule.code for rule in profile.rules.values()), *(code for _, code in profile.shape_predicates)]
    return {
        code: Explanation(
            profile.codes.get(code, CodeInfo(code, "", None, None)),
            [rule for rule in profile.rules.values() if rule.code == code],
            sorted(name.removeprefix("shape:") for name, raised in profile.shape_predicates if raised == code),
        )
        for code in sorted({*profile.codes, *used})
    }


def built_in_explanations() -> Iterator[tuple[str, dict[str, Explanation]]]:
    """Each built-in profile with the codes that it introduces, loaded one at a time."""
    known: set[str] = set()
    first = ["release", "mission", "governed-work", "harness"]  # each before those that extend it
    for name in first + [other for other in built_in_profiles() if other not in first]:
        own = {code: entry for code, entry in explanations(load_profile(name)).items() if code not in known}
        known.update(own)
        yield name, own


def explain(word: str, profile: str | None) -> Explanation:
    """`word` is a code in any case, or the name of a rule."""
    known: list[str] = []
    for _, entries in [(profile, explanations(load_profile(profile)))] if profile else built_in_explanations():
        for code, entry in entries.items():
            if word.upper() == code.upper() or any(rule.name == word for rule in entry.rules):
                return entry
        known += entries
    hint = did_you_mean(word, known) or "; for a code of your own, add --profile"
    raise UsageError(f"unknown code `{word}`{hint}")
