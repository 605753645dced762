"""A `tare gen` that changes nothing, against curl fetching the same profile."""
import json
import subprocess
import tempfile
from pathlib import Path

import lab

ROUTE = "/v1/boards/atmega2560/clocks/usec/profile"


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="tare-") as folder:
        daemon = lab.Daemon(Path(folder, "state")).start()
        gen = f"{lab.BIN}/tare --url {daemon.url} gen atmega2560 --allow simulator -o constants.h"
        commands = {"curl": f"curl -fsS --unix-socket {daemon.socket} http://localhost{ROUTE}",
                    "gen": gen, "gen --lock": f"{gen} --lock tare.lock"}
        try:
            daemon.tare("unit", "add", "one", lab.sim_link(), "--origin", "simulator")
            daemon.tare("calibrate", "one", "--quick")
            subprocess.run(["hyperfine", "-N", "--warmup", "20", "--runs", "300", "--export-json",
                            "times.json", *commands.values()], cwd=folder, check=True,
                           capture_output=True)
        finally:
            daemon.stop()
        results = json.loads(Path(folder, "times.json").read_text())["results"]
    print("Median of 300 runs, over the Unix socket; the aim is at most 1.5x curl.")
    for name, result in zip(commands, results):
        print(f"{name:12}{result['median'] * 1000:7.2f} ms"
              f"{result['median'] / results[0]['median']:7.2f}x")


main()
