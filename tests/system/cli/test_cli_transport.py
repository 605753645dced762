"""The client when what answers is absent, stuck or wrong."""
import json
import re
import shutil
import ssl
import subprocess
from xml.etree import ElementTree

import pytest

from lab import tare

pytest_plugins = ["client_fixtures"]
pytestmark = pytest.mark.usefixtures("own_home")

STATUS = {"version": "0.1.0", "writable": True}
NASTY = "a\x1b]0;title\x07\x9b2J\r\x7f\u202eb"


def test_no_daemon_exits_5(scratch):
    assert f"no daemon at unix:{scratch}/nobody.sock" in tare("unit", "list", status=5).stderr


def test_a_reply_that_never_ends_meets_the_deadline(stand_in):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n")
        while not stand_in.ended.wait(0.02):
            try:
                handler.wfile.write(b" ")
            except OSError:
                return
    stand_in.routes = {"/v1/status": drip, "/v1/units": lambda _: stand_in.ended.wait()}
    for command in ["status"], ["unit", "list"], ["backup", "copy.db"], ["import", __file__]:
        assert "timed out" in tare("--url", stand_in.url, "--timeout=0.2", *command,
                                   status=5).stderr


@pytest.mark.parametrize("reply, words", [
    ((200, b"<html>"), "not JSON"),
    ((200, b""), "another shape"),
    ({"items": 3}, "another shape"),
    ({"items": [], "next": "again"}, "another shape"),
    ((404, b"<html>"), "not tared"),
    ((301, b""), "not tared"),
    ((502, b"<html>"), "no daemon behind"),
    (lambda handler: None, "went away"),
    (lambda handler: handler.wfile.write(b"SSH-2.0-x\r\n"), "does not speak HTTP"),
])
def test_what_is_not_tared_is_named(stand_in, reply, words):
    stand_in.routes["/v1/units"] = reply
    assert words in tare("--url", stand_in.url, "unit", "list", status=5).stderr


def test_no_proxy_comes_between_on_this_machine(stand_in, start_daemon):
    daemon = start_daemon()
    stand_in.routes["/v1/status"] = STATUS
    proxies = {"http_proxy": stand_in.url, "all_proxy": stand_in.url}
    for url in daemon.url, stand_in.url, stand_in.url.replace("127.0.0.1", "localhost"):
        tare("--url", url, "status", "--json", env=proxies)
    assert [path for _, path, _ in stand_in.seen] == ["/v1/status"] * 2  # A proxy gets whole URLs.


@pytest.mark.parametrize("flags, allow, sent", [
    ((), "", False), ((), "0", False), ((), "1", True), (("--allow-plain-http",), "", True)])
@pytest.mark.parametrize("host", ["lab.test", "localhost.lab.test", "127.0.0.1.lab.test"])
def test_the_token_goes_to_another_host_in_the_clear_only_if_allowed(stand_in, host, flags, allow,
                                                                     sent):
    """The stand-in is the proxy, so nothing leaves this machine."""
    stand_in.routes[f"http://{host}/v1/status"] = STATUS
    stand_in.routes[f"http://{host}/v1/lab"] = 401, {"detail": "no token"}
    env = {"http_proxy": stand_in.url, "TARE_TOKEN": "secret", "TARE_ALLOW_PLAIN_HTTP": allow}
    tare("--url", f"http://{host}", "status", "--json", *flags, env=env)
    refusal = tare("--url", f"http://{host}", "lab", "export", *flags, env=env, status=4).stderr
    assert ["Authorization" in headers for _, _, headers in stand_in.seen] == [sent, sent]
    assert ("--allow-plain-http" in refusal) != sent


def test_a_junit_report_is_well_formed_whatever_a_reason_holds(stand_in, scratch):
    reason = "a\ufffe\uffff\x01 <b> & ]]> \"µ\" \U0001f600"
    checks = [{"name": outcome, "outcome": outcome, "message": reason}
              for outcome in ("failed", "skipped", "passed", "passed")]
    stand_in.routes["/v1/runs/1"] = {"id": 1, "status": "rejected", "results": [{}]}
    stand_in.routes["/v1/runs/1/gate"] = {"run": 1, "outcome": "failed", "duration_s": 5,
                                          "clocks": [{"board": "b", "checks": checks}]}
    tare("--url", stand_in.url, "gate", 1, "--junit", scratch / "gate.xml", status=4)
    report = ElementTree.parse(scratch / "gate.xml")
    failure = report.find(".//failure")
    assert failure.text == failure.get("message") == "a\ufffd\ufffd  <b> & ]]> \"µ\" \U0001f600"
    assert [float(each.get("time")) for each in report.iter() if each.tag.startswith("test")] == [
        5, 5, 1.25, 1.25, 1.25, 1.25]


def test_a_url_may_have_a_prefix_and_its_password_is_not_shown(stand_in):
    url = stand_in.url.replace("//", "//me:secret@") + "/lab/"
    assert "secret" not in tare("--url", url, "status", status=5).stderr
    (_, path, headers), = stand_in.seen
    assert path == "/lab/v1/status" and headers["Authorization"].startswith("Basic ")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_https_trusts_only_the_named_authority(stand_in, scratch):
    key, certificate = scratch / "key.pem", scratch / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=lab",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    stand_in.socket = context.wrap_socket(stand_in.socket, server_side=True)
    stand_in.routes["/v1/status"] = STATUS
    ask = "--url", stand_in.url.replace("http", "https"), "status", "--json"

    assert "certificate" in tare(*ask, status=5).stderr
    assert json.loads(tare(*ask, env={"TARE_CA_FILE": str(certificate)}).stdout) == STATUS


def test_a_wait_outlasts_a_restart(stand_in):
    replies = [{"id": 1, "status": "running"}, None, None, {"id": 1, "status": "done"}]

    def answer(handler):
        if reply := replies.pop(0):
            handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(reply).encode())
    stand_in.routes["/v1/runs/1"] = answer
    assert "done" in tare("--url", stand_in.url, "run", 1, "--wait").stdout


def test_a_token_is_one_line(stand_in, scratch):
    (scratch / "empty").write_text("\n")
    tare("--url", stand_in.url, "status", env={"TARE_TOKEN": "one\r\nX-Two: 2"}, status=2)
    tare("--url", stand_in.url, "status", "--token-file", scratch / "empty", status=2)
    tare("--url", stand_in.url, "status", "--token-file", scratch / "missing", status=3)
    assert stand_in.seen == []


def test_events_may_come_in_any_pieces(stand_in):
    def stream(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        for byte in b': hi\r\n\r\nevent: unit\r\ndata: {"name":\r\ndata:"a"}\r\n\r\ndata: {\n\n':
            handler.wfile.write(bytes([byte]))
    stand_in.routes = {"/v1/status": STATUS, "/v1/events": stream}
    done = tare("--url", stand_in.url, "watch", "--json", "--count", 1)
    assert json.loads(done.stdout) == [{"event": "unit", "data": {"name": "a"}}]
    assert tare("--url", stand_in.url, "watch", "--json", status=5).stdout == done.stdout
    assert "garbled" in tare("--url", stand_in.url, "watch", status=5).stderr


def test_outside_text_never_becomes_a_control_code(stand_in):
    result = {"board": NASTY, "clock": NASTY, "status": NASTY, "reason": NASTY,
              "warnings": [NASTY], "build": {"id": NASTY, "facts": {NASTY: NASTY}}}
    run = {"id": 1, "unit": NASTY, "status": "failed", "error": NASTY, "log": NASTY,
           "results": [result]}
    unit = json.dumps({"items": [{"name": NASTY, "link": "BAD"}]}).encode()
    stand_in.routes = {"/v1/units": unit.replace(b"BAD", b"\x9b\xff"), "/v1/runs/1": run,
                       "/v1/runs": {"items": [run]}, "/v1/boards/b/clocks/usec/profile": result,
                       "/v1/status": (500, {"detail": NASTY})}
    for line in "unit list", "runs", "run 1 --wait", "profile b", "status":
        for flags in [], ["--json"]:
            done = tare("--url", stand_in.url, *line.split(), *flags, status=None)
            assert re.search(r"2J(\?\?\?|\\r\\u007f\\u202e)b", done.stdout + done.stderr)
            assert not re.search("[\0-\t\x0b-\x1f\x7f-\x9f\u202e]", done.stdout + done.stderr)
    assert json.loads(tare("--url", stand_in.url, "run", 1, "--json").stdout) == run
    assert tare("__complete", "--url", stand_in.url, "verify", "").stdout == ""


@pytest.mark.parametrize("found, status, words", [
    ({"periodic": [{"adjusted": True, "runaway": True}]}, 4, "runaway"),
    ({"periodic": [{"adjusted": False, "runaway": True}]}, 0, "passed"),
    ({"baked": {"set": 144, "sleep": 124}}, 0, "has set 144 µs, sleep 124 µs baked in"),
])
def test_verify_judges_each_finding(stand_in, found, status, words):
    result = {"board": "b", "clock": "usec", "clock_hz": 1000000, "status": "verified",
              "adjust": {"set": 121, "sleep": 122}, "verification": {"samples": 9, "early": 0}}
    stand_in.routes = {"/v1/units/u": {"name": "u"}, "/v1/units/u/runs": {
        "id": 1, "kind": "verify", "status": "done", "results": [{**result, **found}]}}
    done = tare("--url", stand_in.url, "verify", "u", status=status)
    assert words in done.stdout + done.stderr
