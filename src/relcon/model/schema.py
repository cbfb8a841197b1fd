"""The vocabulary of a profile as plain data: what its shapes say about classes and fields."""

from keyword import iskeyword
from typing import Any, NamedTuple

RC = "https://w3id.org/relcon#"
XSD = "http://www.w3.org/2001/XMLSchema#"
RDF_JSON = "http://www.w3.org/1999/02/22-rdf-syntax-ns#JSON"


class Check(NamedTuple):
    """One SHACL constraint that the native validator compiles."""

    component: str  # local name of the parameter: minCount, datatype, class, in, pattern, ...
    argument: Any
    shape: str  # IRI of the property shape
    predicate: str  # the name under which reports list it
    code: str
    message: str | None
    fix: str | None


class Field(NamedTuple):
    name: str
    iri: str
    owner: str  # the topmost class that declares it
    type: str  # text, integer, decimal, instant, boolean, node, json or opaque
    many: bool
    required: bool
    checks: tuple[Check, ...]  # inherited ones included; the check of the type comes before other value checks
    target: str | None = None  # the class of a node field
    datatype: str | None = None  # IRI of a literal's datatype; empty for an opaque field of IRIs
    values: tuple[str, ...] | None = None
    order: str | None = None
    observed: bool = False
    embedded: bool = False
    keyed_by: str | None = None
    super_properties: tuple[str, ...] = ()
    description: str | None = None
    key: str | None = None  # where plain data holds it, if not under its name: a key, or a JSON Pointer
    takes_other_keys: bool = False  # it is keyed by all the keys of plain data that no other field names
    is_content: bool = False  # it holds what an artifact's file says
    alias: str | None = None  # what rules call it, if a derived field has its name
    house: str = ""  # the profile that declares it; empty if a built-in one does
    shadows: str | None = None  # the name that its profile gave it, if a built-in field has that name

    @property
    def written_name(self) -> str:
        return self.shadows or self.name

    @property
    def attribute(self) -> str:
        """The node attribute that holds this field: `from` is `node.from_`."""
        return self.name + "_" if iskeyword(self.name) else self.name


class Kind(NamedTuple):
    """A class of the vocabulary."""

    name: str
    iri: str
    ancestors: tuple[str, ...]  # itself first, the topmost class last
    fields: dict[str, Field]  # inherited ones included
    profile: str  # id of the profile that declares it
    outside_classes: tuple[str, ...] = ()  # IRIs such as prov:Entity, inherited ones included
    id_field: str | None = None
    tag_field: str | None = None
    tag: str | None = None
    shorthands: tuple[str, ...] = ()
    implicit: bool = False
    observed: bool = False
    description: str | None = None
    closed: Check | None = None  # its argument lists the keys that are allowed besides the fields
    is_default: bool = False  # the class of plain data for which none is named
    alias: str | None = None  # the name that its profile gave it, if a built-in class has that name

    @property
    def root(self) -> str:
        return self.ancestors[-1]

    def field_at(self, iri: str) -> Field | None:
        return next((field for field in self.fields.values() if field.iri == iri), None)

    def fills(self, name: str) -> bool:
        """Whether it declares one of the fields that reading fills in: part_of, seq, repeats or stated."""
        return name in self.fields and self.fields[name].iri == RC + name


Schema = dict[str, Kind]  # parents before their subclasses
