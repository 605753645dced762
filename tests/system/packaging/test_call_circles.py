"""No source file calls another that, by any way, calls it back."""
import subprocess
from graphlib import TopologicalSorter

import pytest

from lab import BUILD, ROOT


def objects(folder):
    """Only those whose source is still there: a build keeps the others."""
    for path in (BUILD / folder).rglob("*.c.o"):
        parts = path.relative_to(BUILD).parts
        at = parts.index("CMakeFiles")
        if ROOT.joinpath(*parts[:at], *parts[at + 2:]).with_suffix("").exists():
            yield path


@pytest.mark.parametrize("program", ["daemon", "libclient"])
def test_the_calls_between_files_point_one_way(program):
    listing = subprocess.check_output(["nm", "-gAP", *objects(program), *objects("schema")],
                                      text=True)
    symbols = [line.split()[:3] for line in listing.splitlines()]
    homes = {name: file for file, name, kind in symbols if kind == "T"}
    calls = [(file, homes[name]) for file, name, kind in symbols if kind == "U" and name in homes]
    assert len(calls) > 100
    order = TopologicalSorter()
    for caller, callee in calls:
        order.add(caller, callee)
    order.prepare()  # Raises CycleError, with the files.
