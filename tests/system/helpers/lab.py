"""The real programs, started and stopped as a user would."""
import atexit
import http.client
import json
import os
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("TARE_BUILD", ROOT / "build")).resolve()
BIN = BUILD / "bin"
FIRMWARE = Path(os.environ.get("TARE_IMAGES", BUILD / "firmware")).resolve()
SIM = Path(os.environ.get("TARE_SIM", BIN / "tare-sim")).resolve()
SHARED = Path(os.environ.get("TARE_SHARED", ROOT.parent / "shared"))
PROGRAMS = ROOT / "tests/system/firmware/programs"


def has_system_lab():
    """With no daemon named, tare would then use this machine's own."""
    return Path("/var/lib/tare").exists()


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.01)
    return result


def free_port():
    """A port for a server that sets SO_REUSEADDR. It stays bound, so no other test is given it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    atexit.register(holder.close)
    return holder.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def probe_image(board="atmega2560"):
    return FIRMWARE / board / "probe.elf"


def sim_link(image=None, mcu="atmega2560"):
    return f"exec:{SIM} --mcu {mcu} {image or probe_image(mcu)}"


def tare(*args, status=0, env=None, timeout=180, **options):
    """Runs the shell client and checks its exit status, unless that is None."""
    done = subprocess.run([BIN / "tare", *map(str, args)], capture_output=True, text=True,
                          env={**os.environ, **(env or {})}, timeout=timeout, **options)
    assert status in (None, done.returncode), f"exit {done.returncode}: {done.stdout}{done.stderr}"
    return done


class UnixConnection(http.client.HTTPConnection):
    def __init__(self, path):
        super().__init__("localhost", timeout=60)
        self.path = str(path)

    def connect(self):
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(self.timeout)
        self.sock.connect(self.path)


class Reply:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()

    @property
    def json(self):
        return json.loads(self.body)


def exchange(connection, method, path, body=None, headers=None):
    headers = dict(headers or {})
    if isinstance(body, (dict, list)):
        body = json.dumps(body)
        headers.setdefault("Content-Type", "application/json")
    try:
        connection.request(method, path, body, headers)
        return Reply(connection.getresponse())
    finally:
        connection.close()


class Daemon:
    def __init__(self, state, *flags, env=None):
        self.state, self.flags, self.env = Path(state), flags, env or {}
        self.socket = self.state / "tared.sock"
        self.url = f"unix:{self.socket}"
        self.log = self.state.with_suffix(".log")
        self.process = None

    def start(self):
        with open(self.log, "ab") as log:
            self.process = subprocess.Popen(
                [BIN / "tared", "--state", self.state, *map(str, self.flags)],
                stdin=subprocess.DEVNULL, stdout=log, stderr=log, env={**os.environ, **self.env})
        wait_for(self.answers, "the daemon")
        return self

    def answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.request("GET", "/v1/status").status == 200
        except OSError:
            return False

    def stop(self):
        """A sanitizer's finding, a leak among them, shows in the exit status."""
        process, self.process = self.process, None
        if process:
            process.terminate()
            try:
                assert process.wait(60) == 0, self.log.read_text(errors="replace")[-8000:]
            finally:
                process.kill()

    def kill(self):
        process, self.process = self.process, None
        process.kill()
        process.wait()

    def request(self, method, path, body=None, headers=None):
        return exchange(UnixConnection(self.socket), method, path, body, headers)

    def get(self, path):
        reply = self.request("GET", path)
        assert reply.status == 200, reply.body
        return reply.json

    def post(self, path, body):
        reply = self.request("POST", path, body)
        assert reply.status < 300, reply.body
        return reply.json

    def finished(self, run_id, seconds=180):
        def ended():
            run = self.get(f"/v1/runs/{run_id}")
            return run["status"] not in ("queued", "running") and run
        return wait_for(ended, f"run {run_id}", seconds)

    def run(self, unit, **job):
        return self.finished(self.post(f"/v1/units/{unit}/runs", job)["id"])

    def tare(self, *args, **options):
        return tare("--url", self.url, *args, **options)

    def tare_json(self, *args, **options):
        return json.loads(self.tare("--json", *args, **options).stdout)
