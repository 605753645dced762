"""A step back of the wall clock, as by NTP, holds up no run."""
import os

import pytest

from lab import BUILD, wait_for
from rig import Unplugged, add_unit, riot, submit

pytest_plugins = ["rig_fixtures"]


@pytest.fixture
def behind(scratch):
    return scratch / "behind"


@pytest.fixture
def daemon(start_daemon, behind):
    options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return start_daemon(env={"LD_PRELOAD": str(BUILD / "tests/fake_clock.so"),
                             "FAKE_CLOCK_BEHIND": str(behind), "ASAN_OPTIONS": options})


def test_a_retry_comes_on_time(daemon, serve, behind):
    def break_until_behind(cable):
        if not behind.exists():
            raise Unplugged

    run = submit(daemon, add_unit(daemon, serve(riot(midway=break_until_behind)).link))
    wait_for(lambda: "error" in daemon.get(f"/v1/runs/{run}"), "a failed attempt")
    behind.touch()
    run = daemon.finished(run, seconds=30)
    assert run["attempts"] > 1 and run["finished_at"] < run["created_at"]


def test_a_schedule_goes_on_and_does_not_run_away(daemon, behind):
    def runs():
        return daemon.get("/v1/runs")["items"]

    add_unit(daemon, "exec:false", calibrate_every_s=3600)
    first = daemon.finished(wait_for(runs, "the first run")[0]["id"])
    behind.touch()
    daemon.request("PATCH", "/v1/units/unit", {"calibrate_every_s": 3601})
    second = daemon.finished(wait_for(lambda: runs()[:-1], "the second run", 30)[0]["id"])
    assert second["finished_at"] < first["finished_at"]
    daemon.run(add_unit(daemon, "exec:false", "other"))
    assert len(runs()) == 3
