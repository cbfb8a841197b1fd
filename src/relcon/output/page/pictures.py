"""Draws a report's graph."""

from __future__ import annotations

from relcon.model.report import Report
from relcon.output.page.drawing import Drawing
from relcon.output.page.mission import draw_mission
from relcon.output.page.release import draw_release


def draw(report: Report) -> Drawing | None:
    graph = report.graph
    if graph is None:
        return None
    is_mission = "Receipt" in graph.schema and graph.schema["Receipt"].profile == "mission"
    return (draw_mission if is_mission else draw_release)(graph, report)
