"""The graph, findings, reports and limits that every other package shares."""
