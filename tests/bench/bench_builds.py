"""`tare gen` and `tare check` among 5,000 builds, against 10; the aim is at most 2x."""
import resource
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from lab import Daemon, sim_link
from service import import_builds
from usage import cpu_seconds

FEW, MANY = 10, 5000
BOARD = "atmega2560"


def cpu_ms(daemon: Daemon, action: Callable[[Daemon], object]) -> float:
    """Of the daemon and the client together."""
    def spent() -> float:
        return cpu_seconds(daemon) + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    before = spent()
    action(daemon)
    return 1000 * (spent() - before)


def compare(name: str, labs: list[Daemon], action: Callable[[Daemon], object], runs: int) -> float:
    few, many = map(median, zip(*([cpu_ms(lab, action) for lab in labs] for _ in range(runs))))
    print(f"  {name:24} {few:7.2f} ms with {FEW}, {many:7.2f} ms with {MANY:,}: {many / few:.2f}x")
    return many / few


def main(stack: ExitStack, folder: Path) -> bool:
    print(f"{__doc__}\nMedian CPU time of the client and the daemon together.")
    source, *labs = daemons = [Daemon(folder / name).start() for name in ("source", "few", "many")]
    for daemon in daemons:
        stack.callback(daemon.stop)
    source.post("/v1/units", {"name": "u", "link": sim_link(), "origin": "simulator"})
    source.run("u", clock="usec", quick=True)
    export = source.get(f"/v1/boards/{BOARD}/export")
    build = import_builds(labs[0], export, FEW)[0]
    import_builds(labs[1], export, MANY)
    (folder / "facts").write_text("\n".join(map("=".join, build["facts"].items())))

    def gen(*words: object) -> Callable[[Daemon], object]:
        return lambda lab: lab.tare("gen", BOARD, "--allow", "simulator", *words)
    lock = f"--lock={folder}/tare.lock"
    gen("--build", build["id"], lock)(labs[0])
    ratios = [compare("check", labs, lambda lab: lab.tare("check", lock), 40),
              compare("gen --facts", labs, gen("--facts", folder / "facts"), 40),
              compare("gen --build", labs, gen("--build", build["id"]), 40)]
    for path in f"/v1/boards/{BOARD}", "/metrics":
        compare(path, labs, lambda lab: lab.request("GET", path), 3)
    return max(ratios) <= 2


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="tare-") as name, ExitStack() as exits:
        sys.exit(not main(exits, Path(name)))
