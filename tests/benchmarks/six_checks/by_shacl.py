"""The six checks on a SHACL engine: by_shacl.py rust|pyshacl SHAPES DATA."""

import json
import sys

RELATIONS = {"MODE", "CLAIM", "APPROVAL", "DOWNSTREAM", "SUM"}


def rust(shapes, data):
    import shacl

    return [(result.message, result.focus_node[1:-1]) for result in shacl.validate(data, shapes).results]


def pyshacl(shapes, data):
    from pyshacl import validate
    from rdflib import SH, Graph

    _, report, _ = validate(Graph().parse(data), shacl_graph=Graph().parse(shapes))
    return [
        (str(report.value(result, SH.resultMessage)), str(report.value(result, SH.focusNode)))
        for result in report.objects(None, SH.result)
    ]


if __name__ == "__main__":
    results = {"rust": rust, "pyshacl": pyshacl}[sys.argv[1]](*sys.argv[2:])
    faults = {(message if message in RELATIONS else "SHAPE", iri.rpartition("/")[2]) for message, iri in results}
    print(json.dumps(sorted(faults)))
