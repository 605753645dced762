"""Who may do what, and clients that misbehave."""
import select
import signal
import socket
import time

from lab import UnixConnection, wait_for
from service import (BEARER, FAILING_UNIT, TOKEN, Events, Remote, connect, metric, read_to_end,
                     start_remote)

UNIT = {"name": "u", **FAILING_UNIT, "hooks": {"flash": "login hunter2"}}
CHANGE = ("PATCH", "/v1/units/u", {"baud": 9600})
WRITES = [CHANGE, ("DELETE", "/v1/units/u", None), ("POST", "/v1/units/u/runs", {}),
          ("POST", "/v1/runs/1/cancel", None), ("POST", "/v1/imports?dry_run=1", b"x"),
          ("PUT", "/v1/boards/b/clocks/c/pin", {"revision": 1}),
          ("DELETE", "/v1/boards/b/clocks/c/pin", None)]


def test_tcp_is_read_only_without_the_token(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch)
    unit = daemon.post("/v1/units", UNIT)
    for wrong in (None, "Bearer ", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}x", f"Basic {TOKEN}"):
        headers = {"Authorization": wrong} if wrong else {}
        assert remote.request("GET", "/v1/status", None, headers).json["writable"] is False
        for write in WRITES:
            reply = remote.request(*write, headers)
            assert reply.status == 401 and reply.headers["WWW-Authenticate"].startswith("Bearer")
    assert daemon.get("/v1/units/u") == unit
    assert b"hunter2" not in remote.request("GET", "/v1/units").body
    assert b"hunter2" in remote.request("GET", "/v1/units", None, BEARER).body
    assert remote.request(*CHANGE, BEARER).json["baud"] == 9600
    assert TOKEN not in daemon.log.read_text()


def test_without_a_token_file_no_token_is_right(start_daemon):
    remote = Remote(start_daemon("--listen", "127.0.0.1:0"))
    reply = remote.request(*CHANGE, {"Authorization": "Bearer "})
    assert reply.status == 401 and "--token-file" in reply.json["detail"]


def test_commands_devices_and_files_are_named_on_the_unix_socket_alone(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch)
    unit = daemon.post("/v1/units", UNIT)
    for call in [("POST", "/v1/units", {**UNIT, "name": "v"}),
                 ("PATCH", "/v1/units/u", {"link": "exec:true"}),
                 ("PATCH", "/v1/units/u", {"hooks": None}),
                 ("POST", "/v1/units/u/runs", {"flash": "/image.elf"}),
                 ("POST", "/v1/backups", {"path": str(scratch / "copy.db")}),
                 ("GET", "/v1/ports", None)]:
        assert remote.request(*call, BEARER).status == 403, call
        for relayed in ({"X-Forwarded-For": "127.0.0.1"}, {"Origin": "http://localhost"}):
            assert daemon.request(*call, relayed).status == 401, call
    assert daemon.get("/v1/units")["items"] == [unit]
    assert daemon.socket.stat().st_mode & 0o777 == 0o660


def test_a_page_from_elsewhere_can_neither_write_nor_read(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch, "--allow-host", "lab.test")
    daemon.post("/v1/units", UNIT)
    for host, status in {"other.test": 403, "127.0.0.1.other.test:80": 403, "xlab.test": 403,
                         "localhost.other.test": 403, "a" * 300: 403, "LAB.test:443": 200,
                         "localhost:1": 200, "[::1]:80": 200, "127.0.0.1": 200}.items():
        assert remote.request("GET", "/v1/units", None, {"Host": host}).status == status, host
    for origin, status in {"http://other.test": 403, "null": 403, "http://127.0.0.1:1": 403,
                           f"http://127.0.0.1:{remote.port}": 200, "https://lab.test": 200}.items():
        assert remote.request(*CHANGE, {**BEARER, "Origin": origin}).status == status, origin
    for method in ("GET", "OPTIONS"):
        reply = remote.request(method, "/v1/units", None, {"Origin": "http://other.test"})
        assert not any(name.startswith("Access-Control") for name in reply.headers)


def test_the_dashboard_runs_its_own_scripts_alone_and_in_no_frame(daemon):
    page = daemon.request("GET", "/")
    assert page.status == 200 and page.headers.get_content_type() == "text/html"
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and page.headers["X-Content-Type-Options"] == "nosniff"
    assert daemon.request("GET", "/", None, {"If-None-Match": page.headers["ETag"]}).status == 304
    assert daemon.request("GET", "/../tare.db").status == 404


def test_a_trickling_client_is_cut_off_and_a_quiet_event_reader_is_not(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch, "--client-timeout", 3)
    events = Events(UnixConnection(daemon.socket))
    clients = [remote.connect(), connect(daemon)]
    clients[0].sendall(b"GET /v1/status HTTP/1.1\r\nX: ")
    clients[1].sendall(b"POST /v1/units HTTP/1.1\r\nHost: x\r\nContent-Length: 60000\r\n\r\n")

    def all_closed():
        time.sleep(0.1)
        for client in list(clients):
            try:
                if select.select([client], [], [], 0)[0]:
                    raise ConnectionError
                client.send(b" ")
            except ConnectionError:
                clients.remove(client)
        return not clients
    wait_for(all_closed, "the daemon to hang up")
    daemon.post("/v1/units", UNIT)
    events.until("unit", name="u")


def test_a_hang_up_that_arrives_with_half_a_request_is_noticed(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch, "--client-timeout", 3600)
    clients = [remote.connect(), connect(daemon)]
    for client in clients:
        client.sendall(b"HEAD /v1/status HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert client.recv(9999).endswith(b"\r\n\r\n")
    daemon.get("/v1/status")
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        for client in clients:
            client.sendall(b"GET /v1/status HTTP/1.1\r\nHo")
            client.shutdown(socket.SHUT_WR)
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    for client in clients:
        assert not read_to_end(client).startswith(b"HTTP/1.1 200")


def test_a_full_tcp_listener_leaves_the_unix_socket_free_and_recovers(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch, "--max-connections", 4)
    request = b"GET /v1/status HTTP/1.1\r\nHost: localhost\r\n\r\n"
    holders = [remote.connect() for _ in range(4)]
    for holder in holders:
        holder.sendall(request)
        assert holder.recv(12) == b"HTTP/1.1 200"
    waiter = remote.connect()
    waiter.sendall(request)
    daemon.get("/v1/status")
    assert not select.select([waiter], [], [], 0.3)[0]
    holders[0].close()
    assert waiter.recv(12) == b"HTTP/1.1 200"


def test_a_stalled_event_reader_is_dropped_and_the_others_miss_nothing(daemon):
    stalled = connect(daemon)
    stalled.sendall(b"GET /v1/events HTTP/1.1\r\nHost: x\r\n\r\n")
    events = Events(UnixConnection(daemon.socket))
    daemon.post("/v1/units", {**UNIT, "link": "exec:" + "\\" * 2000})  # 4 kB in each event.
    for baud in range(1, 500):
        daemon.request("PATCH", "/v1/units/u", {"baud": baud})
        assert len(events.until("unit", baud=baud)) == (2 if baud == 1 else 1)
    assert metric(daemon, "tare_event_readers_dropped_total") == 1
    assert b'"baud":499' not in read_to_end(stalled)
    wait_for(lambda: metric(daemon, "tare_event_readers") == 1, "the reader to be forgotten")
