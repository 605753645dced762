"""What a trial may take of a lab, and that its image makes no profile."""
import os
import shutil

import pytest

from avr_builds import probe_stating
from delayed_probes import PROFILE, add_board, images_fixture  # noqa: F401
from lab import BUILD, sim_link, wait_for
from rig import add_unit, riot, stage_of, submit
from service import BEARER, FAILING_UNIT, add_token, start_remote

pytest_plugins = ["rig_fixtures"]

JOB = {"quick": True, "clock": "usec"}
TRIAL = ("POST", "/v1/units/u/runs", {"trial": True})


@pytest.fixture(scope="session")
def stating(tmp_path_factory):
    """Probes whose facts differ only in which image they are."""
    folder = tmp_path_factory.mktemp("stating")
    facts = {"compiler": "gcc", "compiler_version": "1"}
    return {name: probe_stating(folder / f"{name}.elf", {**facts, "info_image": name}, "-Os")
            for name in ("main", "pull")}


def flash(daemon, image, unit="mega", **job):
    return daemon.run(unit, flash=str(image), **JOB, **job)


def assert_refused(daemon, trial, unit="mega", **job):
    before = daemon.get("/v1/boards")
    run = daemon.run(unit, **{**JOB, **job})
    assert f"the image of trial {trial['id']}:" in run.get("error", "") and not run["results"]
    assert daemon.get("/v1/boards") == before


def test_the_image_of_a_trial_makes_no_profile_whoever_asks(daemon, scratch, images):
    add_board(daemon, scratch)
    flash(daemon, images[1])
    trial = flash(daemon, images[80], trial=True)
    assert_refused(daemon, trial)
    assert_refused(daemon, trial, kind="verify")
    assert daemon.run("mega", trial=True, **JOB)["status"] == "done"
    assert flash(daemon, scratch / "missing.elf")["status"] == "failed"
    assert_refused(daemon, trial)
    failed = flash(daemon, scratch / "missing.elf", trial=True)
    daemon.kill()
    assert_refused(daemon.start(), failed)

    daemon.tare("unit", "set", "mega", "--probe", images[1])
    assert daemon.run("mega", **JOB)["request"]["flash"] == str(images[1])
    assert daemon.get(PROFILE)["overhead_ns"]["irq"] < 40000
    run = daemon.run("mega", kind="verify", **JOB)
    assert run["status"] == "done" and "flash" not in run["request"]


@pytest.mark.parametrize("spelling", ["mega.elf", "./mega.elf"])
def test_nor_after_its_unit_is_renamed(daemon, scratch, images, spelling):
    add_unit(daemon, sim_link(images[1]), "other", "tare")
    trial = flash(daemon, images[80], add_board(daemon, scratch), trial=True)
    daemon.tare("unit", "rm", "mega")
    add_unit(daemon, sim_link(f"{scratch}/{spelling}"), "new", "tare",
             hooks={"flash": f'cp "$TARE_IMAGE" {scratch}/mega.elf'})
    assert_refused(daemon, trial, "new")
    assert daemon.run("other", **JOB)["status"] == "done"
    assert flash(daemon, images[1], "new")["status"] == "done"
    assert daemon.run("new", **JOB)["status"] == "done"


def test_what_the_board_says_that_it_runs_decides(daemon, scratch, stating):
    add_board(daemon, scratch)
    add_unit(daemon, sim_link(f"{scratch}/./mega.elf"), "alias", "tare")
    add_unit(daemon, sim_link(stating["main"]), "other", "tare")
    flash(daemon, stating["main"])
    flash(daemon, stating["main"], trial=True)
    assert daemon.run("other", **JOB)["status"] == "done"
    flash(daemon, stating["main"])

    trial = flash(daemon, stating["pull"], trial=True)
    assert_refused(daemon, trial, "alias")
    daemon.tare("unit", "set", "mega", "--hook", "flash=true")
    assert "does not run the image" in flash(daemon, stating["main"])["error"]
    assert_refused(daemon, trial)
    shutil.copy(stating["main"], scratch / "mega.elf")  # As by hand.
    assert daemon.run("mega", **JOB)["status"] == "done"


def test_a_trial_that_is_cut_short_counts_if_its_flash_has_begun(daemon, scratch, images):
    shutil.copy(images[1], scratch / "mega.elf")
    add_unit(daemon, sim_link(scratch / "mega.elf"), "mega", "tare", hooks={
        "acquire": f"test ! -e {scratch}/taken", "flash": f"touch {scratch}/begun; sleep 600"})
    (scratch / "taken").touch()
    assert flash(daemon, images[80], trial=True)["status"] == "failed"
    (scratch / "taken").unlink()
    assert daemon.run("mega", **JOB)["status"] == "done"
    trial = submit(daemon, "mega", trial=True, flash=str(images[80]))
    wait_for((scratch / "begun").exists, "the flash")
    assert_refused(daemon, daemon.post(f"/v1/runs/{trial}/cancel", {}))


def test_other_firmware_is_guarded_by_its_unit(daemon, serve):
    add_unit(daemon, serve(riot()).link, hooks={"flash": "true"})
    trial = daemon.run("unit", trial=True, flash="/image.elf")
    assert_refused(daemon, trial, "unit", clock=None)


def add_held_unit(daemon, scratch, **hooks):
    """Its runs note their ids in "order", and fail once "gate" exists."""
    hold = f"echo $TARE_RUN >>{scratch}/order; until [ -e {scratch}/gate ]; do sleep .02; done"
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT, "hooks": {"acquire": hold, **hooks}})


def test_a_token_queues_only_so_many_short_trials_and_cancels_only_its_own(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch)
    add_held_unit(daemon, scratch)
    own, other = add_token(daemon, "own", "trial"), add_token(daemon, "other", "trial")
    assert remote.request(*TRIAL[:2], {"trial": True, "rate_seconds": 301}, own).status == 422
    assert [remote.request(*TRIAL, own).status for _ in range(33)] == [202] * 32 + [429]
    assert remote.request(*TRIAL, other).status == 202
    for caller, run, status in (other, 1, 403), (other, 2, 403), (own, 2, 200), (BEARER, 33, 200):
        assert remote.request("POST", f"/v1/runs/{run}/cancel", None, caller).status == status
    assert remote.request(*TRIAL, own).status == 202


@pytest.mark.parametrize("role", ["trial", "write"])
def test_the_runs_of_a_revoked_token_are_cancelled(start_daemon, scratch, role):
    daemon, remote = start_remote(start_daemon, scratch)
    add_held_unit(daemon, scratch)
    gone, kept = add_token(daemon, "gone", role), add_token(daemon, "kept", role)
    for caller in gone, gone, kept:
        remote.request(*TRIAL[:2], {"trial": role == "trial"}, caller)
    wait_for(lambda: stage_of(daemon, 1) == "acquire", "the first run")
    daemon.tare("token", "rm", "gone")
    assert all("revoked" in daemon.get(f"/v1/runs/{run}")["error"] for run in (1, 2))
    wait_for(lambda: stage_of(daemon, 3) == "acquire", "the other token's run")
    heir = add_token(daemon, "gone", "trial")
    assert "requested_by" not in remote.request("GET", "/v1/runs/1", None, heir).json


def test_scheduled_and_other_runs_go_before_trials(daemon, scratch):
    add_held_unit(daemon, scratch)
    first, *trials = (submit(daemon, "u", trial=True) for _ in range(3))
    wait_for(lambda: stage_of(daemon, first) == "acquire", "the first trial")
    daemon.post(f"/v1/runs/{first}/cancel", {})
    wait_for(lambda: stage_of(daemon, trials[0]) == "acquire", "the second trial")
    asked = submit(daemon, "u")
    (scratch / "gate").touch()
    daemon.finished(trials[1])
    assert (scratch / "order").read_text().split()[-3:] == [str(run) for run in (
        trials[0], asked, trials[1])]


def test_a_schedule_is_not_held_up_by_a_queue_of_trials(daemon, scratch):
    hold = f"until [ -e {scratch}/gate ]; do sleep .02; done; echo $TARE_RUN >>{scratch}/order"
    (scratch / "gate").touch()
    daemon.post("/v1/units", {"name": "u", **FAILING_UNIT, "calibrate_every_s": 2,
                              "hooks": {"acquire": hold}})
    wait_for(lambda: daemon.get("/v1/runs?status=failed")["items"], "the first scheduled run")
    (scratch / "gate").unlink()
    trials = [submit(daemon, "u", trial=True) for _ in range(4)]
    scheduled = wait_for(lambda: [run["id"] for run in daemon.get("/v1/runs")["items"]
                                  if run["request"].get("scheduled")][:-1], "the schedule")[-1]
    (scratch / "gate").touch()
    daemon.finished(trials[-1])
    order = [int(run) for run in (scratch / "order").read_text().split()]
    assert order.index(scheduled) < order.index(trials[1])


@pytest.mark.parametrize("hooks", [{}, {"release": "true"}])
def test_trials_do_not_keep_a_unit_from_being_removed(daemon, scratch, hooks):
    add_held_unit(daemon, scratch, **hooks)
    runs = [submit(daemon, "u", trial=True) for _ in range(3)]
    wait_for(lambda: stage_of(daemon, runs[0]) == "acquire", "the first trial")
    asked = submit(daemon, "u")
    daemon.tare("unit", "rm", "u", status=4)
    assert daemon.get("/v1/runs?status=cancelled")["items"] == []
    daemon.post(f"/v1/runs/{asked}/cancel", {})
    wait_for(lambda: daemon.request("DELETE", "/v1/units/u").status == 204, "the release")
    assert {daemon.get(f"/v1/runs/{run}")["status"] for run in runs} == {"cancelled"}


def test_a_trial_that_goes_on_and_on_is_ended(start_daemon, scratch):
    daemon = start_daemon(env={
        "LD_PRELOAD": str(BUILD / "tests/fake_clock.so"), "FAKE_CLOCK_AHEAD": f"{scratch}/ahead",
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"})
    run = submit(daemon, add_unit(daemon, sim_link(), dialect="tare"), trial=True,
                 rate_seconds=300, **JOB)
    wait_for(lambda: "oscillator" in (stage_of(daemon, run) or ""), "the rate")
    (scratch / "ahead").touch()
    ended = daemon.finished(run)
    assert ended["status"] == "failed" and "longer than 30 minutes" in ended["error"]
