"""The nRF51 and RISC-V probes, in QEMU. Its time is counted in instructions, so load cannot
disturb what is asserted here."""
import json

import jsonschema
import pytest

from lab import ROOT, probe_image

QEMU = {"microbit": "qemu-system-arm -M microbit",
        "riscv32-virt": "qemu-system-riscv32 -M virt -bios none"}
FLAGS = "-display none -monitor none -serial stdio -nic none -icount shift=6,sleep=off"
SCHEMA = json.loads((ROOT / "schema/profile.schema.json").read_text())


def closed(schema):
    """The schema lets later versions add keys; this version must not have any that it lacks."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return {**inner, "additionalProperties": False} if "properties" in schema else inner


def calibrate(daemon, board, clock):
    link = f"exec:{QEMU[board]} {FLAGS} -kernel {probe_image(board)}"
    daemon.post("/v1/units", {"name": "unit", "link": link, "origin": "emulator"})
    run = daemon.run("unit", clock=clock, rate_seconds=1)
    assert run["status"] == "done", run
    profile = daemon.get(f"/v1/boards/{board}/clocks/{clock}/profile")
    jsonschema.validate(profile, closed(SCHEMA))
    assert (profile["status"], profile["verification"]["early"]) == ("verified", 0)
    assert "rate" not in profile
    return profile


@pytest.mark.parametrize("board", QEMU)
def test_constants_take_off_all_but_a_microsecond_or_two(daemon, board):
    profile = calibrate(daemon, board, "usec")
    for wait, lands in ("set", "irq"), ("sleep", "user"):
        model, overhead_ns = profile["model"][wait], profile["overhead_ns"][lands]
        assert overhead_ns > 3000
        assert 0 <= profile["lateness_ns"][wait]["min"] < 2000
        assert model["good"] and model["fixed_ns"] == pytest.approx(overhead_ns, abs=500)
    drift_ns = {check["mode"]: check["drift_ns"] for check in profile["periodic"]
                if not check["adjusted"]}
    assert abs(drift_ns["absolute"]) < 100 and drift_ns["relative"] > 3000

    too_much = {"set": profile["adjust"]["set"] + 2, "sleep": profile["adjust"]["sleep"]}
    result, = daemon.run("unit", kind="verify", clock="usec", adjust=too_much)["results"]
    assert result["status"] == "rejected" and result["verification"]["early"] > 0


def test_a_coarse_clock_gets_zero_and_says_why(daemon):
    profile = calibrate(daemon, "microbit", "msec")
    assert (profile["clock_hz"], profile["tick_ns"]) == (1000, 976563)
    assert profile["adjust"] == {"set": 0, "sleep": 0, "clock_start": 0}
    assert "0 is right" in profile["reason"]
    for check in profile["periodic"]:
        if check["mode"] == "absolute":
            due_ns = check["periods"] * check["period_ns"]
            assert check["elapsed_ns"] == pytest.approx(due_ns, abs=3 * profile["tick_ns"])
