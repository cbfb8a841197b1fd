"""The choices that a caller makes for one run."""

from typing import NamedTuple

from relcon.model.values import Instant


class Options(NamedTuple):
    at: Instant  # the run's one clock reading
    profile: str | None = None  # a built-in name or a folder; None lets the kind of input decide
    policy: str | None = None
    trust: str | None = None
    key: str | None = None  # a public key, short for a trust file with one releaser
    head: str | None = None  # the expected last link of a log
    validator: str = "native"  # native, shacl or both
    verify: bool = False  # also demand signatures, frozen bytes and approvals
    trace: str | None = None  # OTLP JSON, whose tool calls a log must account for
    missions: tuple[str, ...] = ()  # the ids of the missions whose logs are judged in the same run
    shapes: tuple[str, ...] = ()  # files of plain SHACL, which judge RDF in place of a profile
    allow_warnings: bool = False  # whether data conforms to them despite results of sh:Warning or sh:Info
    read_as: str | None = None  # the class of each record of plain data; see `api.kinds.settled`
    why: tuple[str, ...] = ()  # the rules, by name or code, whose verdict on each subject is to be explained
    repo: str | None = None  # a git repository, whose commits a log of governed work is compared with
    evidence: str | None = None  # the folder from which the locations of a harness log start
