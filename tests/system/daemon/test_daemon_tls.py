"""tared's own TLS."""
import os
import ssl
import time
from pathlib import Path

import pytest

from lab import tare
from service import (BEARER, TOKEN, Events, make_certificate, read_to_end, start_remote, table,
                     tared)


@pytest.fixture
def secure(start_daemon, scratch):
    return start_remote(start_daemon, scratch, *make_certificate(scratch), "--client-timeout", 2)


def cpu_seconds(daemon):
    fields = Path(f"/proc/{daemon.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def test_uploads_downloads_and_events_pass_over_tls(secure, scratch):
    daemon, remote = secure
    events, file = Events(remote.connection()), scratch / "table.csv"
    file.write_bytes(table(9) + b" \n" * 1500000)
    env = {"TARE_URL": remote.url, "TARE_TOKEN": TOKEN}
    assert "TARE_CA_FILE" in tare("status", env=env, status=5).stderr
    tare("import", file, "--board", "uno", env={**env, "TARE_CA_FILE": str(scratch / "cert.pem")})
    events.until("profile", revision=1)
    assert remote.request("GET", "/v1/runs/1/original", None, BEARER).body == file.read_bytes()
    assert remote.request("GET", "/v1/units", None, {"Host": "lab.test"}).status == 200
    assert "https" in tare("--url", f"http://127.0.0.1:{remote.port}", "status", status=5).stderr


def test_clients_that_stall_cost_no_cpu_time_and_are_cut_off(secure):
    daemon, remote = secure
    silent, mid_hello = remote.connect(), remote.connect()
    hello = ssl.MemoryBIO()
    with pytest.raises(ssl.SSLWantReadError):
        remote.trust.wrap_bio(ssl.MemoryBIO(), hello, server_hostname="127.0.0.1").do_handshake()
    hello = hello.read()
    mid_hello.sendall(hello[:20])
    after_hello = remote.connect()
    after_hello.sendall(hello)
    mid_request = remote.trust.wrap_socket(remote.connect(), server_hostname="127.0.0.1")
    mid_request.sendall(b"GET /v1/sta")
    events = Events(remote.connection())
    before, start = cpu_seconds(daemon), time.monotonic()
    for client in silent, mid_hello, after_hello:
        read_to_end(client)
    assert cpu_seconds(daemon) - before < (time.monotonic() - start) / 10
    remote.request("POST", "/v1/imports?board=uno", table(9), BEARER)
    events.until("profile", revision=1)
    with remote.connect() as stalled:
        stalled.sendall(hello)
        assert stalled.recv(1)
        daemon.stop()


def test_a_wrong_certificate_or_key_is_named_and_nothing_is_served(scratch):
    make_certificate(scratch)
    (scratch / "other").mkdir()
    make_certificate(scratch / "other")
    (scratch / "binary").write_bytes(b"\x30\x82\x01")
    for flags, status, words in [
            ("--tls-cert cert.pem", 2, "--tls-key"), ("--tls-key key.pem", 2, "--tls-cert"),
            ("--tls-cert missing --tls-key key.pem", 2, "certificate file missing"),
            ("--tls-cert cert.pem --tls-key binary", 2, "key file binary must be PEM"),
            ("--tls-cert key.pem --tls-key cert.pem", 1, "--tls-cert must be"),
            ("--tls-cert cert.pem --tls-key other/key.pem", 1, "its own key")]:
        done = tared("--state", "state", "--listen", "127.0.0.1:0", *flags.split(), cwd=scratch)
        assert done.returncode == status and words in done.stderr, (flags, done.stderr)
