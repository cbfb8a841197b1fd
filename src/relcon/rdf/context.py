"""A profile's own JSON-LD context: a term for each class and field."""

from __future__ import annotations

from typing import Any
from urllib.parse import unquote

from relcon.model.report import ProfileId
from relcon.model.schema import RDF_JSON, Field, Schema
from relcon.rdf import terms

_START = terms.SCHEME + "context:"
_COERCIONS = {"node": "@id", "decimal": terms.DECIMAL, "instant": terms.DATE_TIME, "json": RDF_JSON}


def context_iri(profile: ProfileId) -> str:
    """Stands for the context in a file. It is looked up in the profile, and never fetched."""
    return f"{_START}{terms.escape(profile.id)}:{terms.escape(profile.version)}"


def profile_named_by(context: Any) -> str | None:
    """The id of the profile whose context a file's `@context` refers to."""
    for entry in context if isinstance(context, list) else [context]:
        if isinstance(entry, str) and entry.startswith(_START):
            return unquote(entry[len(_START) :].partition(":")[0])
    return None


def context_of(schema: Schema) -> dict[str, Any]:
    """A name that has several meanings in the profile is defined within each class that uses it."""
    meanings: dict[str, list[Any]] = {name: [kind.iri] for name, kind in schema.items()}
    for kind in schema.values():
        for field in kind.fields.values():
            known = meanings.setdefault(field.name, [])
            if _definition(field) not in known:
                known.append(_definition(field))
    context: dict[str, Any] = {name: known[0] for name, known in sorted(meanings.items()) if len(known) == 1}
    for name, kind in schema.items():
        scoped = {field.name: _definition(field) for field in kind.fields.values() if len(meanings[field.name]) > 1}
        context[name] = {"@id": kind.iri, "@context": scoped} if scoped else kind.iri
    return {"@version": 1.1, **context}


def _definition(field: Field) -> str | dict[str, str]:
    if field.type == "opaque" and field.datatype is not None:
        return {"@id": field.iri, "@type": field.datatype or "@id"}
    return {"@id": field.iri, "@type": _COERCIONS[field.type]} if field.type in _COERCIONS else field.iri
