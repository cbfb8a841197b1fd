"""An author's questions about one input: the value of an expression, and why a rule gave its verdict."""

from __future__ import annotations

from typing import TYPE_CHECKING

from relcon.model.errors import UsageError, did_you_mean
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.report import Report
from relcon.profile.compiled import Profile
from relcon.profile.files import built_in_profiles
from relcon.profile.loading import load_profile

if TYPE_CHECKING:
    from relcon.profile.inspection import Inspector


def profile_of(report: Report, options: Options | None) -> Profile | None:
    """The profile that judged: the caller's, or the built-in one that the input chose."""
    identity = report.profile
    if identity is None:
        return None
    names = (options and options.profile, identity.id if identity.id in built_in_profiles() else None)
    return next((one for one in map(load_profile, filter(None, names)) if one.identity == identity), None)


def inspector_of(report: Report, options: Options) -> Inspector:
    from relcon.profile.inspection import Inspector

    profile = profile_of(report, options)
    if profile is None or report.graph is None:
        raise UsageError("this needs the rules of a profile, and none judged this input", Location(report.path))
    return Inspector(profile, report.graph)


def with_reasons(report: Report, options: Options) -> Report:
    """Adds `why` for each rule that `options.why` names, by its name or its code."""
    from relcon.profile.why import why

    inspector = inspector_of(report, options)
    rules = [one for one in report.predicates if one.name in inspector.program.rules]
    known = {word for rule in rules for word in (rule.name, rule.code)}
    for word in options.why:
        if word not in known:
            hint = did_you_mean(word, known) or "; `check --verbose` lists them"
            raise UsageError(f"--why takes the name or code of a rule, and `{word}` is neither{hint}")
    reasons = [why(inspector, rule) for rule in rules if rule.name in options.why or rule.code in options.why]
    return report.with_parts(details={**report.details, "why": reasons})
