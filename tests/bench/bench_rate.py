"""A rate error planted in the simulator, against what 15 seconds of exchanges recover."""
import tempfile
from pathlib import Path

from lab import Daemon, sim_link

PLANTED_PPM = (0, 100, -250)

with tempfile.TemporaryDirectory(prefix="tare-") as folder:
    daemon = Daemon(Path(folder) / "state").start()
    try:
        print("Rate error after 15 s (simulator, paced by the host), ppm")
        print(f"{'planted':>10}{'found':>10}{'bound':>10}{'error/bound':>13}")
        for index, ppm in enumerate(PLANTED_PPM):
            daemon.post("/v1/units", {"name": f"unit{index}", "origin": "simulator",
                                      "link": f"{sim_link()} --realtime --ppm {ppm}"})
            rate = daemon.run(f"unit{index}", quick=True, rate_seconds=15)["results"][0]["rate"]
            print(f"{ppm:10}{rate['ppm']:10.1f}{rate['bound_ppm']:10.1f}"
                  f"{abs(rate['ppm'] - ppm) / rate['bound_ppm']:13.2f}")
    finally:
        daemon.stop()
