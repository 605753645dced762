"""What the tests of the daemon share: callers over TCP, event streams, and files to import."""
import http.client
import json
import re
import socket
import sqlite3
import ssl
import subprocess
from contextlib import closing

from lab import BIN, UnixConnection, exchange

TOKEN = "correct horse battery"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PROFILE = "/v1/boards/uno/clocks/usec/profile"
FAILING_UNIT = {"link": "exec:false", "origin": "host"}


def tared(*args, **options):
    """Runs a daemon that is expected to exit by itself."""
    return subprocess.run([BIN / "tared", *map(str, args)], capture_output=True, text=True,
                          timeout=60, **options)


def start_remote(start_daemon, scratch, *flags):
    """Starts a daemon that also listens on loopback, and returns it with that side of it."""
    (scratch / "token").write_text(f"\ufeff  {TOKEN}\r\n", encoding="utf-8")
    daemon = start_daemon("--listen", "127.0.0.1:0", "--token-file", scratch / "token", *flags)
    return daemon, Remote(daemon)


def make_certificate(folder):
    """Writes cert.pem and key.pem for 127.0.0.1, and returns the flags that serve them."""
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=test", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "cert.pem"],
                   cwd=folder, check=True, capture_output=True)
    return "--tls-cert", folder / "cert.pem", "--tls-key", folder / "key.pem"


def add_token(daemon, name, role):
    secret = daemon.tare("token", "add", name, "--role", role).stdout.strip()
    return {"Authorization": f"Bearer {secret}"}


class Remote:
    def __init__(self, daemon):
        self.url, port = re.findall(r"(https?://127.0.0.1:(\d+))/", daemon.log.read_text())[-1]
        self.port = int(port)
        self.trust = None
        if "--tls-cert" in daemon.flags:
            certificate = daemon.flags[daemon.flags.index("--tls-cert") + 1]
            self.trust = ssl.create_default_context(cafile=certificate)

    def connection(self):
        if self.trust:
            return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60,
                                               context=self.trust)
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def request(self, method, path, body=None, headers=None):
        return exchange(self.connection(), method, path, body, headers)

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)


def connect(daemon):
    connection = UnixConnection(daemon.socket)
    connection.connect()
    return connection.sock


def read_to_end(connection):
    received = b""
    try:
        while part := connection.recv(65536):
            received += part
    except ConnectionResetError:
        pass
    return received


class Events:
    """An open event stream. Whatever happens after it is made will be in it."""

    def __init__(self, connection, headers=None):
        self.connection = connection
        connection.request("GET", "/v1/events", headers=headers or {})
        self.response = connection.getresponse()
        assert self.response.headers["Content-Type"] == "text/event-stream"

    def __iter__(self):
        for line in self.response:
            if line.startswith(b"event: "):
                data = self.response.readline().removeprefix(b"data: ")
                yield line.split()[1].decode(), json.loads(data)

    def until(self, name, /, **values):
        """The events up to the first that has this name and these values."""
        seen = []
        for event in self:
            seen.append(event)
            if event[0] == name and values.items() <= event[1].items():
                return seen
        raise AssertionError(f"the stream ended without {name} {values}")


def table(late_us, rows=40):
    lines = (f"{1000 + row % 50 * 20},{1000 + row % 50 * 20 + late_us + row % 3}\n"
             for row in range(rows))
    return ("requested_us,actual_us\n" + "".join(lines)).encode()


def import_table(daemon, late_us, board="uno", rows=40):
    return daemon.post(f"/v1/imports?board={board}&clock=usec", table(late_us, rows))["run"]


def walk(daemon, path, limit):
    items, cursor = [], ""
    while cursor is not None:
        page = daemon.get(f"{path}{'&' if '?' in path else '?'}limit={limit}&cursor={cursor}")
        assert len(page["items"]) <= limit
        items += page["items"]
        cursor = page["next"]
    return items


def metric(daemon, name):
    text = daemon.request("GET", "/metrics").body.decode()
    return float(re.search(rf"^{re.escape(name)} (\S+)$", text, re.M)[1])


def sql(database, statement):
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def import_builds(daemon, export, count):
    """Copies an exported profile to many builds, as a CI matrix makes them, and returns those."""
    profile = export["profiles"][0]
    builds = [{"id": f"{number:08x}", "facts": {
        **profile["build"].get("facts", {}), "opt": f"-O{number % 4}", "config": f"C{number // 4}"}}
        for number in range(count)]
    for start in range(0, count, 50):
        daemon.post("/v1/imports", {**export, "profiles": [
            {**profile, "build": build} for build in builds[start:start + 50]]})
    return builds
