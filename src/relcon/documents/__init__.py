"""What a reader sees in a file: text, tables and links, each with its position.

Start at `reader.read_document`, then ask `prose` and `cells`. `structured` reads JSON and YAML input, `disclosure`
finds secrets and `archives` unpacks bundles. Nothing is imported here, so a command loads only the formats it meets.
"""
