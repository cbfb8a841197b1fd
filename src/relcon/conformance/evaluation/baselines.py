"""What other approaches make of a delivery. Each prepares what its author would, and returns the check to time."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import chdir
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jsonschema_rs
import pyshacl
import rdflib
import yaml

from relcon.api.judging import report_on
from relcon.conformance.evaluation.incidents import Delivery
from relcon.facts.release import Artifact, Decision, ShownNumber, ShownStatus
from relcon.model.graph import Graph
from relcon.model.node import present
from relcon.model.options import Options
from relcon.profile.json_schema import json_schema
from relcon.profile.loading import load_profile
from relcon.rdf.lift import Lift
from relcon.release.opening import MANIFEST_NAMES


class Trial(NamedTuple):
    blocks: Callable[[], bool]
    contract_lines: int


def manifest_text(bundle: Path) -> str:
    paths = (bundle / name for name in MANIFEST_NAMES)
    return next((path.read_text("utf-8-sig", errors="replace") for path in paths if path.is_file()), "")


def manifest_lines(bundle: Path) -> int:
    return sum(bool(line.strip()) and not line.lstrip().startswith("#") for line in manifest_text(bundle).splitlines())


def release_profile(options: Options) -> str:
    return options.profile or "release"


@cache
def _manifest_schema(profile: str) -> Any:
    return jsonschema_rs.validator_for(json_schema(load_profile(profile).source))


def object_schemas(delivery: Delivery, options: Options) -> Trial:
    """A JSON Schema validator on the manifest, and on each file for which the manifest holds a schema."""
    bundle, schema = delivery.received, _manifest_schema(release_profile(options))

    def blocks() -> bool:
        try:
            manifest = yaml.safe_load(manifest_text(bundle))
            if not schema.is_valid(manifest):
                return True
            described = [one for one in manifest["artifacts"] if isinstance(one.get("schema"), dict)]
            files = ((one["schema"], (bundle / one["path"]).resolve()) for one in described)
            return not all(
                path.is_relative_to(bundle)
                and jsonschema_rs.validator_for(own, retriever=_fetch_nothing).is_valid(
                    yaml.safe_load(path.read_bytes())
                )
                for own, path in files
            )
        except (OSError, ValueError, AttributeError, yaml.YAMLError):
            return True

    return Trial(blocks, manifest_lines(bundle))


def _fetch_nothing(uri: str) -> Any:
    raise ValueError(f"{uri} is not fetched")


def shacl_core(delivery: Delivery, options: Options) -> Trial:
    """pySHACL with the object shapes and no rules, on the graph that relcon observed."""
    shapes, graph = load_profile("release").source.shapes, report_on(str(delivery.received), options).graph

    def blocks() -> bool:
        if graph is None:
            return True
        data = rdflib.Graph().parse(data=Lift(graph).ntriples(), format="nt")
        return pyshacl.validate(data, shacl_graph=shapes)[0] is not True

    return Trial(blocks, manifest_lines(delivery.received))


def content_binding(delivery: Delivery, options: Options) -> Trial:
    """in-toto: a signed link over the generator's products, and a layout that demands exactly those on receipt."""
    from in_toto.exceptions import RuleVerificationError
    from in_toto.models.layout import Inspection, Layout, Step
    from in_toto.models.metadata import Metablock
    from in_toto.runlib import in_toto_run
    from in_toto.verifylib import in_toto_verify
    from securesystemslib.signer import CryptoSigner

    signer, links = CryptoSigner.generate_ed25519(), str(delivery.signed.parent)
    key = signer.public_key.to_dict() | {"keyid": signer.public_key.keyid}
    link = in_toto_run("build", [], ["."], [], signer=signer, base_path=str(delivery.signed), metadata_directory=links)
    rules = [["REQUIRE", name] for name in sorted(link.signed.products)]
    rules += [["MATCH", "*", "WITH", "PRODUCTS", "FROM", "build"], ["DISALLOW", "*"]]
    step = Step(name="build", pubkeys=[key["keyid"]], expected_products=[["CREATE", "*"]])
    layout = Layout(steps=[step], inspect=[Inspection(name="receive", run=["true"], expected_materials=rules)])
    layout.add_functionary_key(key)
    signed = Metablock(signed=layout)
    signed.create_signature(signer)

    def blocks() -> bool:
        try:
            with chdir(delivery.received):
                in_toto_verify(signed, {key["keyid"]: key}, link_dir_path=links, persist_inspection_links=False)
        except RuleVerificationError:
            return True
        return False

    # One line for each rule, and one for each other key of the step and the inspection.
    written = [json.loads(repr(part)) for part in (*layout.steps, *layout.inspect)]
    return Trial(blocks, len(rules) + sum(bool(value) for part in written for value in part.values()))


def self_check(delivery: Delivery, options: Options) -> Trial:
    """A model of a generator that checks its own work: its files exist, and its documents agree with each other."""

    def blocks() -> bool:
        graph = report_on(str(delivery.received), options).graph
        return graph is None or any(one.digest is None for one in Artifact.all(graph)) or disagrees_with_itself(graph)

    return Trial(blocks, manifest_lines(delivery.received))


def disagrees_with_itself(graph: Graph) -> bool:
    """Takes each `declared` outcome, and the first mention of each value or outcome, for the truth."""
    outcomes: dict[Decision | None, str | None] = {gate: gate.declared for gate in Decision.all(graph) if gate.declared}
    statuses = ((present(status.binding).decision, status.outcome) for status in ShownStatus.all(graph))
    if any(outcomes.setdefault(gate, outcome) != outcome for gate, outcome in statuses):
        return True
    first: dict[Any, tuple[Any, Any]] = {}
    for shown in ShownNumber.all(graph):
        if (value := present(shown.binding).value) and shown.number is not None:
            scale = Decimal(100 if shown.unit == "%" else 1)
            own_number, own_margin = shown.number / scale, present(shown.margin) / scale
            number, margin = first.setdefault(value, (own_number, own_margin))
            if abs(own_number - number) > own_margin + margin:
                return True
    return False
