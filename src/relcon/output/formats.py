"""Picks the renderer for a format."""

from __future__ import annotations

from relcon.model.report import Report


def render(reports: list[Report], format: str) -> str:
    if format == "json":
        import json

        return "".join(json.dumps(report.to_json(), ensure_ascii=False, indent=2) + "\n" for report in reports)
    from relcon.output.text import render_text

    return "".join(map(render_text, reports))
