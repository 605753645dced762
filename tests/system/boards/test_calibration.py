"""The method on the simulated AVR, through the real daemon."""
import pytest

from avr_builds import BOOTLOADERS, compile_avr, flash_and_ram_bytes
from lab import ROOT, probe_image, sim_link


def add(daemon, link=None):
    daemon.post("/v1/units", {"name": "mega", "link": link or sim_link(), "origin": "simulator"})


def calibrated(daemon, **job):
    run = daemon.run("mega", **job)
    assert run["status"] == "done", run
    return run["results"][0]


@pytest.mark.parametrize("mcu", ["atmega2560", "atmega328p"])
def test_quick_takes_little_of_the_boards_time(daemon, mcu):
    add(daemon, sim_link(mcu=mcu))
    profile = calibrated(daemon, quick=True)
    assert (profile["board"], profile["status"], profile["tick_ns"]) == (mcu, "verified", 4000)
    assert profile["verification"]["samples"] >= 3000
    assert {"lone", "overlapping", "periodic"} <= set(profile["verification"]["conditions"])
    assert 0 < profile["board_time_ms"]["derive"] <= 250
    assert sum(profile["board_time_ms"].values()) <= 4800


def test_a_full_calibration_describes_the_clock_in_under_a_minute_at_9600_baud(daemon, scratch):
    """The minute is simulated time: what the board spent, and every byte on the wire."""
    image = compile_avr(scratch / "slow.elf", flags="-Os -DTARE_BAUD=9600", probe=True)
    add(daemon, f"exec:sh -c 'tee {scratch}/in | {sim_link(image)[5:]} | tee {scratch}/out'")
    profile = calibrated(daemon)
    wire_s = sum((scratch / name).stat().st_size for name in ("in", "out")) * 10 / 9600
    periodic_s = sum(each["elapsed_ns"] for each in profile["periodic"]) / 1e9
    total_s = wire_s + periodic_s + sum(profile["board_time_ms"].values()) / 1000
    print(f"a full calibration takes {total_s:.1f} s, {wire_s:.1f} of them on the wire")
    assert wire_s > 10 and total_s < 60

    assert profile["build"]["id"] == "unknown"
    for wait in ("set", "sleep"):
        requests = [point["request_ns"] for point in profile["curve"][wait]["before"]]
        assert requests[0] == 1000 and requests[-1] > 1e9
        assert profile["model"][wait]["good"]
        assert profile["model"][wait]["granularity_ns"] == 4000
    assert abs(sum(profile["breakdown_ns"].values()) - profile["overhead_ns"]["user"]) < 4000
    assert min(profile["cost_ns"][name] for name in ("read", "set", "cancel", "expiry")) > 0
    drift_ns = {each["mode"]: each["drift_ns"] for each in profile["periodic"]
                if each["periods"] == 50 and not each["adjusted"]}
    assert drift_ns["absolute"] == 0
    assert drift_ns["relative"] >= profile["overhead_ns"]["irq"]


def test_a_restart_serves_the_same_profile(daemon):
    add(daemon)
    calibrated(daemon, quick=True)
    path = "/v1/boards/atmega2560/clocks/usec/profile"
    before = daemon.request("GET", path)
    daemon.stop()
    after = daemon.start().request("GET", path)
    assert (after.status, after.body) == (200, before.body)
    assert after.headers["ETag"] == before.headers["ETag"]


def test_verify_passes_the_stored_constants_and_catches_larger_ones(daemon):
    add(daemon)
    assert "calibrate" in daemon.tare("verify", "mega", status=None).stderr
    adjust = calibrated(daemon, quick=True)["adjust"]
    daemon.tare("verify", "mega")
    larger = f"set={adjust['set'] + 8},sleep={adjust['sleep']}"
    assert "fired early" in daemon.tare("verify", "mega", "--adjust", larger, status=4).stderr

    profile = daemon.tare_json("profile", "atmega2560")
    assert (profile["adjust"], profile["health"]) == (adjust, "ok")


@pytest.mark.parametrize("mcu", BOOTLOADERS)
def test_the_watchdog_finds_the_shortest_safe_request(daemon, scratch, mcu):
    """Each of its resets goes through the board's bootloader."""
    hang = scratch / "hang.c"
    hang.write_text("""
        #include "tare_timer.h"
        void __real_tare_sleep(struct tare_clock *clock, uint32_t duration);
        void __wrap_tare_sleep(struct tare_clock *clock, uint32_t duration) {
            while (duration < 50U + clock->adjust_set + clock->adjust_sleep) {}
            __real_tare_sleep(clock, duration);
        }""")
    image = compile_avr(scratch / "hang.elf", hang, probe=True, mcu=mcu,
                        flags="-Os -Wl,--wrap=tare_sleep")
    add(daemon, f"{sim_link(image, mcu)} --bootloader {BOOTLOADERS[mcu]}")
    profile = calibrated(daemon, quick=True)
    taken_off = profile["adjust"]["set"] + profile["adjust"]["sleep"]
    assert 50 <= profile["shortest_safe_ns"]["sleep"] / 1000 - taken_off <= 54
    assert any("hang" in warning for warning in profile["warnings"])


@pytest.mark.parametrize("ppm", [100, -250])
def test_a_planted_rate_error_lies_inside_the_bound(daemon, start_sim, ppm):
    """How tight the bound is depends on the host's load, so that is the bench's business."""
    add(daemon, f"serial:{start_sim('--realtime', '--ppm', ppm)}")
    rate = calibrated(daemon, quick=True, rate_seconds=5)["rate"]
    assert abs(rate["ppm"] - ppm) <= rate["bound_ppm"]


def test_a_simulator_that_runs_flat_out_gets_no_rate(daemon):
    add(daemon)
    profile = calibrated(daemon, quick=True, rate_seconds=1)
    assert "rate" not in profile
    assert any(warning.startswith("no rate") for warning in profile["warnings"])


def test_the_probe_is_small(scratch):
    (scratch / "tare_constants.h").write_text(
        "#define TARE_USEC_ADJUST_SET 0\n#define TARE_USEC_ADJUST_SLEEP 0\n")
    example = flash_and_ram_bytes(
        compile_avr(scratch / "example.elf", ROOT / "firmware/example/example.c"))
    probe = flash_and_ram_bytes(probe_image())
    assert probe[0] - example[0] <= 18432
    assert probe[1] <= 608
