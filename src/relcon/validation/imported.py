"""Judges the facts in an RDF file afresh. A verdict in the file counts for nothing."""

from __future__ import annotations

import hashlib
import os
from typing import TYPE_CHECKING

from relcon.facts.figure_rules import figure_counts
from relcon.files.structured import load_tree
from relcon.files.text import read_file
from relcon.model.errors import InputError, UsageError
from relcon.model.graph import ForeignGraph, Graph
from relcon.model.judgement import Judgement
from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.report import Gap, Report
from relcon.model.values import Instant, parse_number
from relcon.profile.compiled import Profile, compile_profile
from relcon.profile.files import built_in_profiles
from relcon.profile.loading import load_profile
from relcon.rdf import terms
from relcon.rdf.compact import read_compact
from relcon.rdf.context import context_iri, context_of, profile_named_by
from relcon.validation import judge

if TYPE_CHECKING:
    from relcon.rdf.statements import Statements

NOT_REREAD = Gap(
    "Only the facts recorded as RDF were judged: no bytes were reread, and no signature was checked.",
    proviso="recorded facts only",
)
OTHER_PROFILE = Gap("The facts were recorded under another profile or version, which may have observed less.")


def check_rdf(path: str, options: Options) -> Report:
    location = Location(path)
    for name in ("policy", "trust", "key", "head"):
        if getattr(options, name) is not None:
            cause = "applies as a bundle is read" if name == "policy" else "is for `verify`"
            raise UsageError(f"--{name} {cause}, and cannot change recorded facts", location)
    digest, found = read_rdf(path, options)
    if isinstance(found, tuple):
        judgement = judge(*found, _stem(path), options.validator, [NOT_REREAD])
    else:
        judgement = judge_statements(found, options)
    judgement.graph.proofs.is_imported = True
    details = {"figures": figure_counts(judgement.graph)} if "FigureTie" in judgement.graph.schema else {}
    return judgement.report(path, digest=digest, checked={"nodes": len(set(judgement.graph))}, details=details)


def read_rdf(path: str, options: Options) -> tuple[str, Statements | tuple[Profile, Graph]]:
    """The file's digest and its statements. JSON-LD in the simplest form gives its graph at once."""
    data = read_file(path, "the file")
    digest = hashlib.sha256(data).hexdigest()
    read = _read_json_ld if terms.syntax_of(path) == "jsonld" else _read_quads
    return digest, read(data, path, terms.graph_iri(digest) + "/", options)


def judge_statements(statements: Statements, options: Options) -> Judgement:
    from relcon.rdf.proofs import pass_on
    from relcon.rdf.verdict import NODE_COUNT, PROFILE_DIGEST, PROFILE_ID, SUBJECT

    profile, graph = graph_of(statements, options.profile, options.at)
    subject = next(iter(statements.values(SUBJECT)), _stem(statements.path))
    if statements.runs:
        pass_on(statements, graph.proofs)
    gaps = [NOT_REREAD._replace(lacks=lacking_in(statements))]
    if statements.values(PROFILE_DIGEST) not in ([], [profile.identity.sha256]):
        gaps.append(OTHER_PROFILE)
    judgement = judge(profile, graph, subject, options.validator, gaps)
    # N-Quads that lack their last lines still parse, and the facts that are left agree with each other.
    held = len(set(graph))
    for recorded in filter(None, map(parse_number, statements.values(NODE_COUNT))):
        if held < recorded and judgement.conforms and statements.values(PROFILE_ID) == [profile.identity.id]:
            message = f"it holds {held} of the {recorded} nodes that were exported; was it cut short?"
            raise InputError(message, Location(statements.path))
    return judgement


def lacking_in(statements: Statements) -> tuple[str, ...]:
    """What the exporter could not read is no better known now."""
    from relcon.rdf.verdict import LACKS

    return tuple(statements.values(LACKS))


def graph_of(statements: Statements, chosen: str | None, at: Instant) -> tuple[Profile, Graph]:
    """The facts, in the vocabulary of the chosen profile or else of the one that they name."""
    from relcon.rdf.classes import Classes
    from relcon.rdf.lower import lower
    from relcon.rdf.verdict import PROFILE_ID

    profile = _profile(chosen, statements.values(PROFILE_ID) or statements.context_profiles, statements.path)
    if statements.values(terms.RUN_AS_GIVEN):
        recorded = [parse_number(count) or 0 for count in statements.values(terms.RUN_TRIPLES)]
        if not recorded or sum(1 for _ in statements.facts()) < max(recorded):
            raise InputError("it lacks some triples that were exported; was it cut short?", Location(statements.path))
    classes = Classes(statements, profile.schema)
    if joint := classes.joint_kinds():
        profile = compile_profile(profile.source._replace(schema=profile.schema | joint))
    graph = (ForeignGraph if statements.is_foreign else Graph)(profile.schema, at)
    profile.bind(graph)
    lower(classes, graph, profile.identity.id)
    return profile, graph


def _profile(chosen: str | None, named: list[str], path: str) -> Profile:
    if chosen is not None:
        return load_profile(chosen)
    if len(named) > 1:
        raise InputError(
            "it holds the results of several profiles; keep one release or mission in a file", Location(path)
        )
    # Never a folder: input must not choose the rules that judge it.
    if named and named[0] in built_in_profiles():
        return load_profile(named[0])
    cause = f"its profile `{named[0]}` is not built in" if named else "it names no profile"
    raise UsageError(f"{cause}; give one with --profile, or plain SHACL with --shapes", Location(path))


def _read_quads(data: bytes, path: str, base: str, _options: Options) -> Statements:
    from relcon.rdf.reading import read_triples
    from relcon.rdf.statements import Statements

    return Statements(read_triples(data, path, base), base)


def _read_json_ld(data: bytes, path: str, base: str, options: Options) -> Statements | tuple[Profile, Graph]:
    tree = load_tree(data, path)
    named = profile_named_by(tree.value.get("@context")) if isinstance(tree.value, dict) else None
    contexts = {}
    decimals: set[str] = set()
    if options.profile is not None or named is not None:
        profile = _profile(options.profile, [named or ""], path)
        graph = profile.new_graph(options.at)
        # The shortcut keeps no triples, and only the compiled constraints can do without them.
        if not profile.needs_shacl and read_compact(tree.value, tree, graph, profile.identity, base):
            return profile, graph
        tree = load_tree(data, path)
        fields = (field for kind in profile.schema.values() for field in kind.fields.values())
        decimals = {field.iri for field in fields if field.type == "decimal"}
        is_inherited = named in profile.lineage and named != profile.identity.id
        for owner in map(load_profile, profile.folders) if is_inherited else [profile]:
            contexts[context_iri(owner.identity)] = context_of(owner.schema)

    from relcon.rdf.jsonld import parse_json_ld
    from relcon.rdf.statements import Statements

    statements = Statements(parse_json_ld(tree, path, base, contexts, decimals), base)
    statements.context_profiles = [named] if named else []
    return statements


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]
