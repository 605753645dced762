"""tare doctor names the cause, and what to do."""
import fcntl
import json
import os
import select
import shutil
import signal
import subprocess
import tty

import pytest

from lab import BIN, tare

pytest_plugins = ["client_fixtures"]
pytestmark = pytest.mark.usefixtures("own_home")


@pytest.fixture
def port():
    outer, inner = os.openpty()
    tty.setraw(inner)
    path = os.ttyname(inner)
    yield outer, inner, path
    os.close(outer)
    os.close(inner)


def problems(daemon, *args):
    findings = daemon.tare_json("doctor", *args, status=1)
    return [f"{each['finding']} -> {each['advice']}" for each in findings
            if each["result"] == "problem"]


def test_a_missing_stuck_or_killed_daemon(daemon):
    assert "no daemon is running" in tare("doctor", status=5).stdout
    assert "answers at" in daemon.tare("doctor").stdout
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        assert "stuck" in daemon.tare("doctor", "--timeout", 0.2, status=5).stdout
    finally:
        daemon.kill()
    assert "was killed" in daemon.tare("doctor", status=5).stdout


def test_a_socket_that_the_user_may_not_use(daemon, scratch):
    program = shutil.copy(BIN / "tare", scratch)
    stranger = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    for folder in scratch, daemon.state:
        folder.chmod(0o755)
    daemon.socket.chmod(0)

    done = subprocess.run([program, "--url", daemon.url, "--json", "doctor"], capture_output=True,
                          **stranger)
    assert done.returncode == 5
    assert "no permission" in json.loads(done.stdout)[0]["finding"]


def test_a_missing_or_busy_port(daemon, scratch, port):
    outer, inner, path = port
    daemon.tare("unit", "add", "gone", f"serial:{scratch}/ttyGONE")
    daemon.tare("unit", "add", "held", f"serial:{path}")
    daemon.tare("doctor", "held")
    fcntl.flock(inner, fcntl.LOCK_EX)

    gone, held = problems(daemon)
    assert "is missing" in gone and "plug the board in" in gone
    assert "is busy" in held and f"(pid {os.getpid()})" in held
    assert not select.select([outer], [], [], 0)[0]


def test_a_wrong_baud_rate(daemon, port, spawn):
    outer, _, path = port
    daemon.tare("unit", "add", "garbled", f"serial:{path}")
    spawn("sh", "-c", r"while sleep 0.05; do printf '\200\376\340\370\230\200\346\236\376'; done",
          stdout=outer)
    daemon.tare("calibrate", "garbled", status=1)
    assert "tare unit set garbled --baud" in problems(daemon, "garbled")[0]
