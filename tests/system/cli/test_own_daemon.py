"""With no daemon, a command starts the user's own."""
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from lab import BIN, has_system_lab, sim_link, tare
from rig import add_unit

QUICK = "--quick", "--clock", "usec"


@pytest.fixture
def user(scratch):
    """Runs tare with a home of its own, and no daemon named."""
    if has_system_lab():
        pytest.skip("this machine has a lab of its own")

    def run(*words, **options):
        return tare(*words, cwd=scratch, **options,
                    env={"HOME": str(scratch), "XDG_STATE_HOME": "", "TARE_URL": ""})
    run.socket = scratch / ".local/state/tare/tared.sock"
    yield run
    run("stop")


def test_only_a_command_that_needs_a_daemon_starts_one(user):
    for words in ["status"], ["doctor"], ["gen", "mega"], ["--url", "unix:/nobody", "boards"]:
        assert user(*words, status=None).returncode != 0
    user("gen", "mega", "--leads-only")
    assert "No daemon" in user("stop").stdout and not user.socket.exists()

    with ThreadPoolExecutor() as pool:
        said = [done.stderr for done in pool.map(user, ["boards"] * 4)]
    assert sum("Started tared" in each for each in said) == 1
    user("status")
    assert "Stopped" in user("stop").stdout and not user.socket.exists()


def test_a_link_is_added_once_and_its_profile_outlasts_the_daemon(user):
    assert "origin" in user("calibrate", sim_link(), status=2).stderr
    assert "Added the unit exec" in user("calibrate", sim_link(), "--origin", "simulator",
                                         *QUICK).stderr
    assert "Added" not in user("calibrate", sim_link(), *QUICK).stderr
    assert "exec-2" in user("calibrate", "exec:false", "--origin", "host", "--no-wait").stdout
    assert "for a link" in user("calibrate", "exec", "--baud", 9600, status=2).stderr
    user("stop")

    gen = "gen", "atmega2560", "--allow", "simulator", "--lock", "tare.lock"
    header = user(*gen).stdout
    assert "TARE_USEC_ADJUST_SET" in header
    user("stop")
    assert user(*gen).stdout == header and not user.socket.exists()


def test_a_daemon_that_cannot_start_says_why(user):
    user.socket.parent.mkdir(parents=True)
    (user.socket.parent / "tare.db").write_text("not a database, but long enough to be read as one")
    done = user("boards", status=None)
    assert done.returncode != 0 and "did not start" in done.stderr and "tare.db" in done.stderr


def test_stop_leaves_a_daemon_that_no_command_started(daemon):
    assert "no command started" in daemon.tare("stop", status=4).stderr
    daemon.tare("status")


def test_an_idle_daemon_leaves(scratch):
    done = subprocess.run([BIN / "tared", "--state", scratch, "--idle-exit", "1"], timeout=60,
                          capture_output=True, text=True)
    assert done.returncode == 0 and "nothing to do" in done.stderr


def test_it_stays_for_an_open_run(start_daemon, scratch):
    """The hook ends only once a daemon that had as long, and no run, has left."""
    daemon = start_daemon()
    add_unit(daemon, "exec:false", hooks={
        "acquire": f"{BIN}/tared --state {scratch}/other --idle-exit 2; false"})
    daemon.tare("calibrate", "unit", "--no-wait")
    daemon.stop()
    subprocess.run([BIN / "tared", "--state", daemon.state, "--idle-exit", "1"], timeout=60,
                   check=True)
    assert daemon.start().get("/v1/runs/1")["status"] == "failed"
