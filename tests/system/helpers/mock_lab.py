"""A stand-in for tared that serves the profiles it is given, whatever they say."""
import json
import socketserver
import threading
from functools import reduce
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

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


def has_build(profile, query):
    stated = {f"{key}={value}" for key, value in profile["build"]["facts"].items()}
    return (query.get("build") in (None, profile["build"]["id"])
            and stated >= set(query.get("facts", "").splitlines()))


def verdict_on(question, profile):
    """The profile's own health, and stale if a constant that was asked about differs from it."""
    def current(path):
        return str(reduce(lambda value, key: value and value.get(key), path.split("."), profile))
    return {"current_revision": profile["revision"],
            "stale": any(current(path) != question[path] for path in question if "." in path),
            **{key: profile[key] for key in ("health", "health_reason") if key in profile}}


class Handler(BaseHTTPRequestHandler):
    def find(self, profiles):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        if url.path == "/v1/boards":
            return {"items": [], "next": None}
        board, *rest = url.path.removeprefix("/v1/boards/").split("/")
        profiles = [each for each in profiles if each["board"] == board]
        clocks = {name: [each for each in profiles
                         if each["clock"] == name and has_build(each, query)]
                  for name in sorted({each["clock"] for each in profiles})}
        match rest:
            case [] if clocks:
                return {"name": board, "clocks": [{"name": name, "profiles": found}
                                                  for name, found in clocks.items()]}
            case ["clocks", clock, "profile"] if clocks.get(clock):
                return clocks[clock][0]
            case ["clocks", clock, "verdict"]:
                self.server.questions.append(query)
                for each in clocks.get(clock, []):
                    if each["origin"] == query["origin"]:
                        return self.server.verdicts.get(query["build"], verdict_on(query, each))
        return None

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
        self.verdicts, self.questions = {}, []  # By build, in place of verdict_on().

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
