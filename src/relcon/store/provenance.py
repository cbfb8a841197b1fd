"""The missions behind a release. Only a digest joins the two; a mission's name in a manifest is a claim."""

from __future__ import annotations

from collections.abc import Iterator

from relcon.store.backend import Backend
from relcon.store.history import History, Load
from relcon.store.reading import Answer, Facts, bare, graphs_with

_OF_RECEIPTS = ("receipt_id", "receipt_kind", "actor", "at", "nodeName", "nodeOwner", "release", "digest", "source")
_OF_SEALS = ("part_of", "signature_holds", "key_entries", "holder", "revoked")


def provenance(store: Backend, history: History, release: Load) -> Iterator[Answer]:
    facts = Facts(store, release.graph, ("artifacts", "id", "digest", "sha256", "path", "is_listed"))
    names = {facts.one(file, "sha256"): facts.one(file, "path") for file in facts.nodes("is_listed")}
    artifacts = (artifact for node in facts.nodes("artifacts") for artifact in facts.all(node, "artifacts"))
    names |= {facts.one(one, "digest"): facts.one(one, "id") for one in sorted(artifacts) if facts.all(one, "digest")}

    cited = graphs_with(store, [f"sha256:{digest}" for digest in (release.content, *names)])
    logs = (log for log in history.standing_among(cited) if not log.is_release)
    links = [link for log in logs for link in _links(store, log, release.content, names)]
    if release.mission and not any((link["link"], link["mission"]) == ("produced", release.mission) for link in links):
        links.append({"mission": release.mission, "link": "claimed"})
    return (history.columns(release) | link for link in links or [{"mission": None}])


def _links(store: Backend, log: Load, content: str, names: dict[str, str]) -> Iterator[Answer]:
    facts = Facts(store, log.graph, (*_OF_RECEIPTS, *_OF_SEALS))

    def link(how: str, receipt: str, **more: object) -> Answer:
        return {
            "mission": log.subject,
            "link": how,
            "receipt": facts.one(receipt, "receipt_id"),
            "kind": facts.one(receipt, "receipt_kind"),
            "actor": facts.one(facts.one(receipt, "actor"), "nodeName"),
            "signed": log.trust is not None and _is_signed(facts, receipt),
            "at": facts.one(receipt, "at"),
            "mission_conforms": log.conforms,
            "mission_made": log.made,
            "mission_graph": log.graph,
            **more,
        }

    for receipt in facts.holders("release", f"sha256:{content}"):
        yield link("read" if facts.one(receipt, "receipt_kind") == "evidence_admission" else "produced", receipt)
    for node in facts.nodes("digest"):
        if name := names.get(bare(str(facts.one(node, "digest")))):
            yield link("evidence", facts.receipt_of(node), artifact=name, source=facts.one(node, "source"))


def _is_signed(facts: Facts, receipt: str) -> bool:
    """By a key of its own actor that is not revoked."""
    actor = facts.one(receipt, "actor")
    seals = (seal for seal in facts.holders("part_of", receipt) if facts.one(seal, "signature_holds") is True)
    entries = (entry for seal in seals for entry in facts.all(seal, "key_entries"))
    return any(facts.one(entry, "holder") == actor and facts.one(entry, "revoked") is False for entry in entries)
