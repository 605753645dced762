"""What a lab has seen fire early bounds every constant, however it was seen. Simulated boards."""
import json
import re
import threading

import pytest

import rig
from avr_builds import compile_avr, probe_stating
from delayed_probes import PROFILE, QUICK, add_board, images_fixture  # noqa: F401
from lab import PROGRAMS, wait_for

pytest_plugins = ["rig_fixtures"]

GEN = "gen", "atmega2560", "--allow=simulator"
QUICK_US, SLOW_US = 1, 40


def calibrate(daemon, image, unit="mega", **job):
    return daemon.run(unit, quick=True, clock="usec", flash=str(image), **job)["id"]


def verify(daemon, image, unit="mega", **job):
    return calibrate(daemon, image, unit, kind="verify", **job)


def sleep_takes_us(daemon):
    """All that a build takes off a sleep, less its pad; None if gen refuses."""
    done = daemon.tare(*GEN, "--format=json", status=None)
    if done.returncode == 4:
        return None
    found = json.loads(done.stdout)["constants"]
    return (found["TARE_USEC_ADJUST_SET"] + found["TARE_USEC_ADJUST_SLEEP"]
            - found["TARE_USEC_PAD_SLEEP"])


@pytest.fixture
def lab(daemon, scratch, images):
    """With a profile of the slow image, which is 39 µs early on the quick one."""
    add_board(daemon, scratch)
    calibrate(daemon, images[SLOW_US])
    return daemon


class Interruption:
    """Lets a verification finish one batch under its constants, and then keeps the next back."""

    def __init__(self, unplug=False):
        self.unplug, self.reached, self.requests = unplug, threading.Event(), 0

    def __call__(self, sent):
        if self.requests or re.search(rb"use 0 [1-9]", sent):
            self.requests += len(re.findall(rb"use 0|run ", sent))
        if self.requests <= 2:
            return sent
        self.reached.set()
        if self.unplug:
            raise rig.Unplugged
        return b""


@pytest.mark.parametrize("how", ["link", "hang", "cancel", "shutdown"])
def test_a_verification_that_is_cut_short_still_counts(lab, images, serve, how):
    interruption = Interruption(unplug=how == "link")
    boards = iter([rig.probe(interruption, image=images[QUICK_US])])
    board = serve(lambda cable: next(boards, rig.probe(image=images[SLOW_US]))(cable))
    rig.add_unit(lab, board.link, "cut", "tare")
    cut = rig.submit(lab, "cut", kind="verify", quick=True, clock="usec")
    wait_for(interruption.reached.is_set, "the first batch")
    if how == "cancel":
        lab.tare("cancel", cut)
    elif how == "shutdown":
        lab.stop()
        lab.start()
    ended = lab.finished(cut)  # A second attempt finds the slow image, and passes.
    assert ended["status"] == {"hang": "failed", "cancel": "cancelled"}.get(how, "done")
    assert "fired early" in lab.tare(*GEN, status=4).stderr
    assert "cut short" in lab.tare("run", cut, status=None).stdout
    lab.tare("retract", cut)
    lab.tare(*GEN)


def test_a_slow_release_does_not_delay_what_a_cancelled_run_saw(lab, images, scratch):
    lab.tare("unit", "set", "mega", "--hook",
             f"release=touch {scratch}/held; until [ -e {scratch}/go ]; do sleep 0.05; done")
    cut = rig.submit(lab, "mega", kind="verify", quick=True, clock="usec",
                     flash=str(images[QUICK_US]))
    wait_for((scratch / "held").exists, "the release hook")
    lab.tare("cancel", cut)
    health = lab.get(PROFILE)["health"]
    (scratch / "go").touch()
    assert health == "unsafe"


def test_every_format_follows_constants_that_were_lowered(lab, images):
    before_us = sleep_takes_us(lab)
    verify(lab, images[QUICK_US])
    for form in "c", "xenomai", "evl":
        lab.tare(*GEN, "--format", form, status=4)
    told = lab.tare("calibrate", "mega", "--flash", images[SLOW_US], *QUICK).stdout
    set_us, sleep_us = lab.get(PROFILE)["adjust"]["set"], sleep_takes_us(lab)
    assert sleep_us < before_us - 30
    for form in "xenomai", "evl":
        knobs = re.findall(r"^CONFIG_\w+=(\d+)", lab.tare(*GEN, "--format", form).stdout, re.M)
        assert [int(ns) // 1000 for ns in knobs] == [set_us, set_us, sleep_us]
    assert f"stays under what earlier runs allow: set {set_us}" in told


def remove_and_add(lab, scratch, image):
    lab.tare("unit", "rm", "mega")
    return add_board(lab, scratch)


def rename(lab, scratch, image):
    lab.tare("unit", "rm", "mega")
    return add_board(lab, scratch, "renamed")


def change_origin_and_back(lab, scratch, image):
    for origin in "emulator", "simulator":
        lab.tare("unit", "set", "mega", "--origin", origin)
    return "mega"


def try_retract_and_undo(lab, scratch, image):
    add_board(lab, scratch, "other")
    other = calibrate(lab, image, "other")
    lab.tare("unit", "rm", "mega")
    calibrate(lab, image, "other", trial=True)
    lab.tare("retract", other)
    lab.tare("retract", other, "--undo")
    return "other"


@pytest.fixture(scope="module")
def needs_a_pad(tmp_path_factory):
    """Its sleeps are 300 µs too short."""
    wraps = ",".join(f"--wrap=tare_{name}" for name in ("board_init", "sleep", "periodic_start"))
    return compile_avr(tmp_path_factory.mktemp("pad") / "pad.elf", PROGRAMS / "avr/faults.c",
                       flags=f"-Os -DSLEEP_USEC=usec>300?usec-300:0 -Wl,{wraps}", probe=True)


@pytest.mark.parametrize("seen_by, change", [
    (verify, remove_and_add), (calibrate, rename), (verify, change_origin_and_back),
    (calibrate, try_retract_and_undo)])
@pytest.mark.parametrize("too_small_a_pad", [False, True])
def test_early_constants_do_not_come_back(lab, scratch, images, needs_a_pad, seen_by, change,
                                          too_small_a_pad):
    most_us = -230 if too_small_a_pad else sleep_takes_us(lab) - 30
    seen_by(lab, needs_a_pad if too_small_a_pad else images[QUICK_US])
    unit = change(lab, scratch, images[SLOW_US])
    assert (sleep_takes_us(lab) or most_us) <= most_us
    calibrate(lab, images[SLOW_US], unit)
    assert most_us - 30 < sleep_takes_us(lab) <= most_us


@pytest.fixture
def carry(lab, start_daemon):
    """A second lab, and a function that takes an export there, as a release before ceilings may."""
    second = start_daemon(state="second")

    def carry(with_ceiling=True):
        export = lab.get("/v1/boards/atmega2560/export")
        if not with_ceiling:
            export["profiles"][0].pop("ceiling_ns", None)
        second.post("/v1/imports", export)
    carry()
    return second, carry


def test_a_newer_export_does_not_bring_back_what_a_local_unit_refuted(lab, carry, scratch, images):
    second, carry = carry
    add_board(second, scratch, "local")
    verify(second, images[QUICK_US], "local")
    second.tare("unit", "rm", "local")
    calibrate(lab, images[SLOW_US])
    carry()
    assert "on unit local" in second.tare(*GEN, status=4).stderr


@pytest.mark.parametrize("with_ceiling", [True, False])
def test_an_unsafe_export_condemns_the_earlier_import(lab, carry, images, with_ceiling):
    second, carry = carry
    verify(lab, images[QUICK_US])
    carry(with_ceiling)
    assert "in the lab" in second.tare(*GEN, status=4).stderr
    calibrate(lab, images[SLOW_US])
    carry(with_ceiling)
    assert sleep_takes_us(second) == sleep_takes_us(lab)
    second.tare("pin", "atmega2560", 1, status=None)
    second.tare(*GEN, status=4)


def test_a_lock_from_another_lab_is_judged_by_its_constants(lab, scratch, images):
    lock = scratch / "tare.lock"
    lab.tare(*GEN, "--lock", lock)
    lock.write_text(lock.read_text().replace('"revision": 1', '"revision": 77'))
    assert '"revision": 77' in lock.read_text()
    calibrate(lab, images[QUICK_US])
    calibrate(lab, images[SLOW_US])
    lab.tare("accept", "atmega2560")
    assert lab.tare_json("check", "--lock", lock, status=4)["verdict"] == "unsafe"


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Images by the build that they state, and then by their flags."""
    folder = tmp_path_factory.mktemp("builds")
    return {(name, flags): probe_stating(folder / f"{name}{flags}.elf", {"name": name}, flags)
            for name in "ab" for flags in ("-Os", "-O0")}


def test_another_builds_constants_are_refused_where_they_were_seen_early(daemon, scratch, builds):
    add_board(daemon, scratch)
    calibrate(daemon, builds["a", "-O0"])
    borrow = *GEN, "--fact=name=b", "--allow=other-build"
    daemon.tare(*borrow)
    verify(daemon, builds["b", "-Os"], adjust=daemon.get(PROFILE)["adjust"])
    assert "fired early" in daemon.tare(*borrow, status=4).stderr


def test_accept_takes_one_build_and_states_the_lateness_that_was_found(daemon, scratch, builds):
    add_board(daemon, scratch)
    before, found = {}, {}
    for name in "ab":
        calibrate(daemon, builds[name, "-Os"])
        daemon.tare(*GEN, f"--fact=name={name}", "--lock", scratch / name)
        before[name] = daemon.get(PROFILE)
        found[name] = verify(daemon, builds[name, "-O0"])
    a, b = (before[name]["build"]["id"] for name in "ab")
    asked = daemon.tare("accept", "atmega2560", status=2).stderr
    assert a in asked and b in asked and "--build" in asked
    daemon.tare("accept", "atmega2560", "--build", "0badf00d", status=3)
    daemon.tare("accept", "atmega2560", "usec", "--build", a)
    daemon.tare("check", "--lock", scratch / "a")
    daemon.tare("check", "--lock", scratch / "b", status=4)

    def promised_ns():
        return daemon.get(f"{PROFILE}?build={a}")["lateness_ns"]["sleep"]["p99"]
    found_ns = daemon.get(f"/v1/runs/{found['a']}")["results"][0]["lateness_ns"]["sleep"]["p99"]
    assert promised_ns() == found_ns > 4 * before["a"]["lateness_ns"]["sleep"]["p99"]
    calibrate(daemon, builds["a", "-Os"], add_board(daemon, scratch, "sibling"))
    assert promised_ns() >= found_ns
    daemon.tare("retract", found["a"])
    assert promised_ns() < found_ns / 4
    assert len(daemon.tare_json("accept", "atmega2560", "--all")["accepted"]) == 1
    daemon.tare("check", "--lock", scratch / "b")


def test_undoing_a_retraction_restores_a_pin_and_the_verdict(lab, images):
    calibrate(lab, images[80])
    lab.tare("pin", "atmega2560", 1)
    pinned = lab.get(PROFILE)
    lab.tare("retract", 1)
    assert (lab.get(PROFILE)["adjust"]["set"] > pinned["adjust"]["set"] + 35
            and not lab.get(PROFILE + "?revision=1")["pinned"])
    lab.tare("retract", 1, "--undo")
    assert lab.get(PROFILE) == pinned

    lab.tare("unpin", "atmega2560")
    early = verify(lab, images[QUICK_US])
    unsafe = lab.get(PROFILE)
    lab.tare("retract", early)
    lab.tare("retract", early, "--undo")
    assert lab.get(PROFILE) == unsafe and unsafe["health"] == "unsafe"


def test_a_faulty_units_runs_are_retracted_together(lab, scratch, images):
    sound = lab.get(PROFILE)
    add_board(lab, scratch, "faulty")
    runs = [each(lab, images[QUICK_US], "faulty") for each in (verify, calibrate, verify)]
    calibrate(lab, images[QUICK_US], "faulty", trial=True)
    lab.tare("retract", runs.pop())
    lab.tare("unit", "rm", "faulty")
    assert lab.tare_json("retract", "--unit", "faulty") == {"runs": runs}
    assert lab.get(PROFILE) == sound
    assert "no run to retract" in lab.tare("retract", "--unit", "faulty").stdout
    assert "Restored 2 runs" in lab.tare("retract", "--unit", "faulty", "--undo").stdout
    assert (sleep_takes_us(lab) or 0) < sum(sound["adjust"].values()) - 30
    lab.tare("retract", "--unit", "nobody", status=3)
    lab.tare("retract", status=2)
    lab.tare("retract", 1, "--unit", "mega", status=2)
