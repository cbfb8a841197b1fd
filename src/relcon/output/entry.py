"""One report as the renderers take it, with the way from its locations to files."""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING

from relcon.model.location import Location
from relcon.model.options import Options
from relcon.model.report import Report

if TYPE_CHECKING:
    from relcon.output.page.contents import Contents
    from relcon.profile.compiled import Profile


class Entry:
    def __init__(self, report: Report, options: Options | None = None, contents: Contents | None = None) -> None:
        self.report = report
        self.options = options
        self.contents = contents  # for the page, taken where the report still had its graph

    @cached_property
    def _folder(self) -> str | None:
        """The folder that the report's locations start from; None for an archive, a log or an RDF file."""
        path = self.report.path
        if os.path.isdir(path):
            return path
        return os.path.dirname(path) or "." if path.lower().endswith((".yaml", ".yml", ".json")) else None

    @cached_property
    def _outside(self) -> dict[str, str]:
        """The caller's own files, by each name under which a report cites them."""
        options = self.options
        found: dict[str, str] = {}
        for path in filter(None, (options.policy, options.trust, options.key, options.trace) if options else ()):
            name = os.path.basename(path)
            is_shadowed = self._folder is not None and os.path.lexists(os.path.join(self._folder, name))
            is_shadowed |= self._folder is None and name == os.path.basename(self.report.path)
            found |= {path: path, f"(verifier)/{name}": path}
            if is_shadowed:
                found.pop(name, None)
            else:
                found[name] = path
        return found

    def place(self, location: Location) -> Location:
        """The location as seen from the working folder, so that a terminal or an editor can open it."""
        return location._replace(path=self._path(location.path))

    def _path(self, name: str) -> str:
        given, folder = self.report.path, self._folder
        if "shapes" in self.report.details or (self.options and self.options.shapes):
            return name  # plain shapes and their data are cited as the caller named them
        # An error may also be about the path itself, a folder that was given beside it, or a file of the profile.
        beside = (self.options.repo, self.options.evidence) if self.options else ()
        if self.report.error and name in (given, *beside):
            return name
        if name in self._outside:
            return self._outside[name]
        if not given or name in ("", ".") or (folder is None and name in (given, os.path.basename(given))):
            return given or name
        root = os.path.normpath(folder or given) if ".." not in given else (folder or given).rstrip("/")
        inside = name if root == "." else f"{root}/{name}"
        return name if self.report.error and os.path.lexists(name) and not os.path.lexists(inside) else inside

    def anchor(self, location: Location | None) -> Location:
        """Where a CI service can pin a finding: its own place if that is in a file, or else what was checked."""
        from relcon.release.opening import MANIFEST_NAMES

        place = location and self.place(location)
        if place and os.path.isfile(place.path):
            return place
        manifests = (self._path(name) for name in MANIFEST_NAMES if os.path.isdir(self.report.path))
        return Location(next(filter(os.path.isfile, manifests), self.report.path or "."))

    @cached_property
    def profile(self) -> Profile | None:
        """The profile that judged, for what it says about its codes and rules."""
        from relcon.api.questions import profile_of

        return profile_of(self.report, self.options)

    def meaning(self, code: str) -> str | None:
        from relcon.standard.codes import code_infos

        info = (self.profile.codes.get(code) if self.profile else None) or code_infos().get(code)
        return info.meaning if info else None


def from_working_folder(path: str) -> str:
    """A CI service knows files by their path in the checkout. A path outside it stays absolute."""
    prefix = os.path.join(os.getcwd(), "")
    full = os.path.abspath(path)
    return ("." if full + os.sep == prefix else full.removeprefix(prefix)).replace(os.sep, "/")
