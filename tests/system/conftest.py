import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from lab import SIM, Daemon, probe_image, wait_for


@pytest.fixture
def scratch():
    """A short path: pytest's own can be too long for a Unix socket."""
    path = Path(tempfile.mkdtemp(prefix="tare-"))
    yield path
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture
def start_daemon(scratch):
    daemons = []

    def start(*flags, state="state", env=None):
        daemons.append(Daemon(scratch / state, *flags, env=env))
        return daemons[-1].start()
    yield start
    for each in daemons:
        each.stop()


@pytest.fixture
def daemon(start_daemon):
    return start_daemon()


@pytest.fixture
def spawn():
    """Starts programs that end with the test."""
    processes = []

    def start(*command, **options):
        options.setdefault("stdin", subprocess.DEVNULL)
        processes.append(subprocess.Popen([str(word) for word in command], **options))
        return processes[-1]
    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def start_sim(scratch, spawn):
    """Starts a simulated board on a pty, and returns the pty's path."""
    def start(*flags, image=None, mcu="atmega2560", name="tty"):
        spawn(SIM, "--mcu", mcu, image or probe_image(mcu), "--pty", scratch / name, *flags)
        wait_for((scratch / name).exists, "the simulator")
        return scratch / name
    return start
