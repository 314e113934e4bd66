"""Checks PRISM exports with Storm, and prints a line of JSON for each.

Usage: storm.py ENGINE PROPERTY FILE...

ENGINE is sparse, hybrid, symbolic or bisimulation. PROPERTY is a name, or `all`.
"""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import stormpy
from stormpy.transformations import perform_bisimulation


def answer(model: Any, query: Any, engine: str) -> bool | float | None:
    """The verdict on all starts, or their greatest value. None is infinite."""
    hybrid = stormpy.Engine.HYBRID if engine == "hybrid" else None
    result = stormpy.model_checking(model, query, engine=hybrid)
    stormpy.filter_initial_states(result, model)
    if result.is_qualitative():
        return bool(result.forall_true())
    greatest = float(result.get_max())
    return None if math.isinf(greatest) else greatest


def check(path: Path, engine: str, wanted: str) -> dict[str, Any]:
    """The answer to each wanted property, and the CPU time from reading the file on."""
    started = time.process_time()
    program = stormpy.parse_prism_program(path)
    lines = [line[4:] for line in path.read_text().splitlines() if line[:4] == "//: "]
    names = None if wanted == "all" else [wanted]
    queries = stormpy.parse_properties("".join(lines), program, property_filter=names)
    if engine == "sparse":
        model = stormpy.build_model(program, queries)
    else:
        environment = stormpy.Environment()
        environment.dd().sylvan().number_of_threads = 1
        model = stormpy.build_symbolic_model(program, queries, environment=environment)
    if engine == "bisimulation":
        model = perform_bisimulation(model, queries)
    answers = {query.get_name(): answer(model, query, engine) for query in queries}
    return {"answers": answers, "seconds": time.process_time() - started}


if __name__ == "__main__":
    for file in sys.argv[3:]:
        print(json.dumps(check(Path(file), sys.argv[1], sys.argv[2])), flush=True)
