"""A unit's hooks: their order, their values, their deadlines, and the release on every way out."""
import fcntl
import os

import pytest

import rig
from lab import wait_for
from rig import Gate, add_unit, lines_of, riot, submit

pytest_plugins = ["rig_fixtures"]

HOOKS = ["acquire", "flash", "reset", "release"]


@pytest.fixture
def calls(scratch):
    return scratch / "calls"


@pytest.fixture
def hooks(calls):
    """All four hooks note their call, then run what is given."""
    return lambda **more: {name: f'echo "$TARE_HOOK" >>{calls}; {more.get(name, "")}'
                           for name in HOOKS}


@pytest.fixture
def image(scratch):
    path = scratch / "it's a $(touch pwned); `id` \"probe\".elf"
    path.write_text("firmware")
    return str(path)


def test_hooks_run_in_order_and_get_values_as_text(start_daemon, plug, hooks, calls, image):
    daemon = start_daemon(env={"TARE_PORT": "inherited", "TARE_TOKEN": "secret"})
    port = plug(riot())
    add_unit(daemon, port.link, board=rig.BOARD, baud=19200, hooks=hooks(
        flash='cat "$TARE_IMAGE"; echo; env | grep ^TARE_', reset=r"printf '\033[2Jdone' >&2"))
    run = daemon.run("unit", flash=image)
    assert run["status"] == "done" and lines_of(calls) == HOOKS
    assert {"firmware", f"TARE_IMAGE={image}", f"TARE_PORT={port.device}", "TARE_BAUD=19200",
            f"TARE_LINK={port.link}", "TARE_UNIT=unit", f"TARE_BOARD={rig.BOARD}", "?[2Jdone",
            f"TARE_RUN={run['id']}"} <= {line.strip() for line in run["log"].splitlines()}
    assert "secret" not in run["log"] and "inherited" not in run["log"]

    calls.unlink()
    assert daemon.run("unit")["status"] == "done"
    assert lines_of(calls) == ["acquire", "reset", "release"]


def test_acquire_may_print_the_link_and_leave_a_tunnel(daemon, serve, scratch):
    server = serve(riot())
    add_unit(daemon, "", hooks={
        "acquire": f"sleep 600 & echo $! >{scratch}/pid; echo {server.link}; echo acquired",
        "release": f'kill -0 "$(cat {scratch}/pid)" && echo "still open to $TARE_ADDRESS"'})
    run = daemon.run("unit")
    assert run["status"] == "done" and f"still open to 127.0.0.1:{server.port}" in run["log"]
    assert not rig.children_of(daemon)


@pytest.mark.parametrize("printed, cause", [("nothing", "printed none"), ("tcp:host", "HOST:PORT")])
def test_acquire_must_print_a_link_that_the_unit_lacks(daemon, hooks, calls, printed, cause):
    run = daemon.run(add_unit(daemon, "", hooks=hooks(acquire=f"echo {printed}")))
    assert run["status"] == "failed" and cause in run["error"]
    assert lines_of(calls) == ["acquire", "release"]


@pytest.mark.parametrize("name", HOOKS[:3])
def test_a_failed_hook_ends_the_run_and_still_releases(daemon, plug, hooks, calls, image, name):
    port = plug(riot())
    add_unit(daemon, port.link, hooks=hooks(**{name: "seq 100000; echo no sync >&2; exit 7"}))
    run = daemon.run("unit", flash=image)
    assert run["status"] == "failed"
    assert run["error"] == f"the {name} hook exited with status 7: no sync"
    assert "  100000\n" in run["log"] and len(run["log"]) < 20000
    assert lines_of(calls) == HOOKS[:HOOKS.index(name) + 1] + ["release"]
    assert not port.heard


def test_a_hanging_hook_is_killed_at_its_deadline(daemon, plug, image):
    hang = "echo waiting; trap '' TERM; sleep 600 & sleep 600"
    for name in HOOKS:
        add_unit(daemon, plug(riot(), name).link, name, hook_timeout_s=2,
                 hooks={"flash": ":", name: hang})
    runs = [submit(daemon, name, flash=image) for name in HOOKS]
    *failed, released = map(daemon.finished, runs)
    for name, run in zip(HOOKS, failed):
        assert run["status"] == "failed"
        assert run["error"] == f"the {name} hook timed out after 2 s: waiting"
    assert released["status"] == "done" and released["results"]
    assert "the release hook timed out after 2 s: waiting" in released["warnings"]
    assert not rig.children_of(daemon)


def test_the_port_is_awaited_after_a_flash(daemon, plug, hooks, calls, image, scratch):
    add_unit(daemon, f"serial:{scratch}/tty", hooks=hooks(reset='test -c "$TARE_PORT"'))
    run = submit(daemon, flash=image)
    wait_for(lambda: rig.stage_of(daemon, run) == "reset", "the flash")
    plug(riot())
    assert daemon.finished(run)["status"] == "done"


def test_a_board_that_someone_is_using_is_not_flashed(daemon, plug, hooks, calls, image):
    port = plug(riot())
    fcntl.flock(port.slave, fcntl.LOCK_EX)
    run = daemon.run(add_unit(daemon, port.link, hooks=hooks()), flash=image)
    assert run["status"] == "failed" and f"(pid {os.getpid()}) holds it" in run["error"]
    assert lines_of(calls) == ["acquire", "release"]


def test_a_cancelled_run_is_released_before_the_next_acquires(daemon, plug, hooks, calls, image):
    add_unit(daemon, plug(riot()).link,
             hooks=hooks(flash="sleep 600", release=f"sleep 0.2; echo released >>{calls}"))
    first, second = submit(daemon, flash=image), submit(daemon)
    wait_for(lambda: "flash" in lines_of(calls), "the flash")
    assert daemon.post(f"/v1/runs/{first}/cancel", {})["status"] == "cancelled"
    assert daemon.finished(second)["status"] == "done"
    assert lines_of(calls)[:5] == ["acquire", "flash", "release", "released", "acquire"]
    assert "flash hook: was stopped" in daemon.get(f"/v1/runs/{first}")["log"]


@pytest.mark.parametrize("ending, released", [("stop", ["release"]), ("kill", [])])
def test_a_unit_is_released_across_the_daemon_s_end(daemon, serve, hooks, calls, ending, released):
    gate = Gate()
    run = submit(daemon, add_unit(daemon, serve(riot(midway=gate)).link, hooks=hooks()))
    gate.reached()
    getattr(daemon, ending)()
    assert lines_of(calls) == ["acquire", "reset", *released]
    gate.open()
    run = daemon.start().finished(run)
    assert (run["status"], run["attempts"]) == ("done", 2)
    assert lines_of(calls) == ["acquire", "reset", "release"] * 2
