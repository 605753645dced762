"""At the limit on open files, work waits and nothing is dropped."""
from resource import RLIMIT_NOFILE, getrlimit, prlimit

import pytest

from lab import wait_for
from rig import Gate, add_unit, lines_of, riot, submit
from service import connect

pytest_plugins = ["rig_fixtures"]

SOFT, HARD = getrlimit(RLIMIT_NOFILE)


def limit_files(daemon, count):
    prlimit(daemon.process.pid, RLIMIT_NOFILE, (count, HARD))


def hooks(scratch, **more):
    return {name: f"echo {name} >>{scratch}/$TARE_UNIT; {more.get(name, '')}"
            for name in ("acquire", "release")}


def test_runs_wait_for_descriptors(daemon, scratch):
    units = [add_unit(daemon, "exec:exit 7", f"u{n}", hooks=hooks(scratch)) for n in range(40)]
    limit_files(daemon, 80)
    runs = [submit(daemon, unit) for unit in units]
    for unit, run in zip(units, map(daemon.finished, runs)):
        assert "exited with status 7" in run["error"] and run["attempts"] == 1
        assert lines_of(scratch / unit) == ["acquire", "release"]


def test_a_link_waits_for_descriptors(daemon, serve, scratch):
    acquire = f"until test -e {scratch}/go; do sleep 0.02; done"
    add_unit(daemon, serve(riot()).link, hooks=hooks(scratch, acquire=acquire))
    run = submit(daemon)
    wait_for(lambda: lines_of(scratch / "unit"), "the acquire hook")
    limit_files(daemon, 3)
    (scratch / "go").touch()
    wait_for(lambda: "has to wait" in daemon.log.read_text(), "the link to be due")
    with connect(daemon) as client:
        client.sendall(b"GET /v1/status HTTP/1.1\r\nHost: x\r\n\r\n")
        limit_files(daemon, SOFT)
        assert client.recv(12) == b"HTTP/1.1 200"
    run = daemon.finished(run)
    assert (run["status"], run["attempts"]) == ("done", 1)


@pytest.mark.parametrize("restart", [False, True])
def test_a_release_hook_that_cannot_start_runs_later(daemon, serve, scratch, restart):
    gate = Gate()
    run = submit(daemon, add_unit(daemon, serve(riot(midway=gate)).link, hooks=hooks(scratch)))
    gate.reached()
    limit_files(daemon, 3)
    gate.open()
    wait_for(lambda: "the release hook has to wait" in daemon.log.read_text(), "the release")
    if restart:
        daemon.process.terminate()
        daemon.process.wait(60)  # A sanitizer cannot open the files that it needs to exit with 0.
        daemon.start()
    else:
        limit_files(daemon, SOFT)
    wait_for(lambda: lines_of(scratch / "unit") == ["acquire", "release"], "the release")
    assert daemon.finished(run)["status"] == "done"
