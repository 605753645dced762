"""A stand-in for tared that serves the profiles it is given, whatever they say."""
import json
import socketserver
import threading
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl

import pytest

from lab import tare


def profile(revision=1, opt="-Os", set_=121, sleep=122, **changes):
    """A key that is changed to None is left out."""
    whole = {
        "schema": 1, "board": "mega", "clock": "usec", "clock_hz": 10**6, "tick_ns": 4000,
        "revision": revision, "status": "verified", "health": "ok", "origin": "hardware",
        "build": {"id": opt.encode().hex()[:8], "facts": {"cpu_hz": "16000000", "opt": opt}},
        "overhead_ns": {"irq": 125_600, "user": 247_500}, "adjust": {"set": set_, "sleep": sleep},
        "floor_ns": {"set": 168_001, "sleep": 306_000}, **changes}
    return {key: value for key, value in whole.items() if value is not None}


class Handler(BaseHTTPRequestHandler):
    def find(self, profiles):
        if self.path.split("?")[0] == "/v1/boards":
            return {"items": [], "next": None}
        if "/verdict?" in self.path:
            question = dict(parse_qsl(self.path.split("?")[1]))
            self.server.questions.append(question)
            return self.server.verdicts.get(question["build"])
        if self.path.split("?")[0].endswith("/profile"):
            return profiles[0]
        board = self.path.split("?")[0].removeprefix("/v1/boards/")
        profiles = [each for each in profiles if each["board"] == board]
        return profiles and {"name": board, "clocks": [
            {"name": name, "profiles": [each for each in profiles if each["clock"] == name]}
            for name in sorted({each["clock"] for each in profiles})]}

    def do_GET(self):
        self.server.requests += 1
        found = self.find(self.server.profiles)
        body = json.dumps(found or {"status": 404, "title": "Not Found", "detail": "no board"})
        self.send_response(200 if found else 404)
        self.send_header("Content-Type", f"application/{'' if found else 'problem+'}json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class MockLab(socketserver.UnixStreamServer):
    def __init__(self, folder):
        super().__init__(str(folder / "mock.sock"), Handler)
        self.folder, self.url = folder, f"unix:{folder}/mock.sock"
        self.profiles, self.requests = [profile()], 0
        self.verdicts, self.questions = {}, []  # By build. The first release had no verdicts.

    def tare(self, *args, **options):
        return tare(*args, cwd=self.folder, env={"TARE_URL": self.url}, **options)

    def gen(self, *args, **options):
        return self.tare("gen", "mega", *args, **options)

    def constants(self, *args):
        """Without the prefix TARE_USEC_."""
        found = json.loads(self.gen("--format", "json", *args).stdout)["constants"]
        return {name.removeprefix("TARE_USEC_"): value for name, value in found.items()}

    def go_away(self):
        (self.folder / "mock.sock").unlink()


@pytest.fixture(name="mock")
def mock_fixture(scratch):
    with MockLab(scratch) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.02])
        thread.start()
        yield server
        server.shutdown()
        thread.join()
