"""Every limit on input, set above real use. Input past one is refused with `LimitError`."""

from typing import NamedTuple

MIB = 1024 * 1024


class Limits(NamedTuple):
    parsed_file_bytes: int = 256 * MIB
    nesting_depth: int = 200
    yaml_alias_nodes: int = 1_000_000
    number_digits: int = 1_000
    office_xml_bytes: int = 256 * MIB
    rdf_expanded_bytes: int = 4096 * MIB
    table_cells: int = 50_000_000
    row_bytes: int = 8 * MIB  # of a CSV file that is read in parts
    merged_cells: int = 1_000_000
    latex_expansion: int = 1_000_000
    pdf_pages: int = 20_000
    archive_bytes: int = 64 * 1024 * MIB
    archive_ratio: int = 200
    archive_free_bytes: int = 256 * MIB  # what any archive may expand to, whatever its ratio
    archive_depth: int = 5  # of archives inside archives, when scanning
    files: int = 1_000_000
    message_bytes: int = 32 * MIB  # of one MCP message or hook event
    signatures: int = 100
    numbers_checked: int = 50_000  # in one document; `trace`, `freeze` and `verify` have no such limit
    cells_kept: int = 1_000  # of one value, as nodes of the graph
    findings_shown: int = 200


LIMITS = Limits()
