"""What the client's tests share: a home of their own, a stand-in server and a terminal."""
import fcntl
import http.server
import json
import os
import re
import select
import struct
import subprocess
import termios
import threading

import pytest

from lab import BIN, wait_for


@pytest.fixture
def own_home(scratch, monkeypatch):
    """No test may find the machine's own daemon, settings or proxy."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name in ("NO_COLOR", "TARE_TOKEN", "LC_ALL",
                                                       "LC_CTYPE", "EDITRC", "ZDOTDIR"):
            monkeypatch.delenv(name)
    for name, value in dict(HOME=scratch, XDG_STATE_HOME=scratch, TMPDIR=scratch, TERM="xterm",
                            LANG="C.UTF-8", TARE_URL=f"unix:{scratch}/nobody.sock").items():
        monkeypatch.setenv(name, str(value))


class Handler(http.server.BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, self.path, self.headers))
        routes = self.server.routes
        reply = routes.get(self.path, routes.get(self.path.split("?")[0], (404, b"<html>")))
        if callable(reply):
            return reply(self)
        status, body = reply if isinstance(reply, tuple) else (200, reply)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def stand_in():
    """Answers as a real daemon would not. A route is JSON, (status, body) or a function."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.routes, server.seen, server.ended = {}, [], threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.ended.set()
    server.shutdown()
    server.server_close()


class Terminal:
    """A program on a pty of its own, which is its controlling terminal."""

    def __init__(self, command, columns):
        self.fd, inner = os.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 50, columns, 0, 0))
        self.process = subprocess.Popen(["setsid", "--ctty", "--wait", *map(str, command)],
                                        stdin=inner, stdout=inner, stderr=inner)
        os.close(inner)
        self.raw, self.seen = b"", 0

    def _read(self):
        """False once the program has closed the terminal."""
        try:
            while select.select([self.fd], [], [], 0)[0]:
                self.raw += os.read(self.fd, 65536)
        except OSError:
            return False
        return True

    @property
    def text(self):
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]|\r", "", self.raw.decode(errors="replace"))

    def type(self, keys):
        os.write(self.fd, keys.encode())

    def expect(self, pattern):
        def found():
            alive = self._read()
            match = re.compile(pattern).search(self.text, self.seen)
            assert match or alive, self.text
            return match
        try:
            self.seen = wait_for(found, pattern).end()
        except AssertionError:
            pytest.fail(f"no {pattern!r} in:\n{self.text}")

    def wait_for_editor(self):
        """Keys that come before the line editor has the terminal would be echoed and cooked."""
        wait_for(lambda: not termios.tcgetattr(self.fd)[3] & termios.ICANON, "the line editor")

    def finish(self):
        wait_for(lambda: not self._read(), "the program's end")
        return self.process.wait(60)


@pytest.fixture
def terminal():
    started = []

    def start(*args, program=BIN / "tare", columns=100):
        started.append(Terminal([program, *args], columns))
        return started[-1]
    yield start
    for each in started:
        each.process.kill()
        each.process.wait()
        os.close(each.fd)
