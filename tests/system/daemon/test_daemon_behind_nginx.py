"""The nginx site that we ship, with only its addresses and paths changed."""
import http.client
import ssl

from lab import ROOT, exchange, free_port, wait_for
from nginx import nginx
from service import BEARER, FAILING_UNIT, PROFILE, Events, make_certificate, start_remote, table


def make_site(scratch, port, upstream_port):
    make_certificate(scratch)
    site = (ROOT / "daemon/service/nginx.conf").read_text()
    for ours, theirs in {"listen 443": f"listen 127.0.0.1:{port}", ":8470;": f":{upstream_port};",
                         "/etc/ssl/tare": scratch, "/var/cache": scratch}.items():
        assert ours in site
        site = site.replace(ours, str(theirs))
    return site


def test_tls_caching_events_and_the_access_rules_hold_through_nginx(start_daemon, scratch):
    daemon, remote = start_remote(start_daemon, scratch, "--allow-host", "lab.example.org")
    port = free_port()

    def connection():
        trust = ssl.create_default_context(cafile=scratch / "cert.pem")
        return http.client.HTTPSConnection("127.0.0.1", port, context=trust, timeout=60)

    def request(method, path, body=None, **headers):
        return exchange(connection(), method, path, body, {"Host": "lab.example.org", **headers})

    with nginx(scratch, port, make_site(scratch, port, remote.port)):
        events = Events(connection())
        store, upload = "/v1/imports?board=uno&clock=usec", table(9) + b" \n" * 600000
        assert request("POST", store, table(9)).status == 401
        page = "https://lab.example.org"
        assert request("POST", store, upload, Origin=page, **BEARER).status == 201
        events.until("profile", revision=1)
        assert request("POST", "/v1/units", {"name": "u", **FAILING_UNIT}, **BEARER).status == 403

        wait_for(lambda: request("GET", PROFILE).headers["X-Cache"] == "HIT", "nginx to cache")
        assert request("GET", PROFILE, Host="other.test").status == 403
        request("POST", store, table(30), **BEARER)
        wait_for(lambda: request("GET", PROFILE).json["revision"] == 2, "the new revision")
        request("PUT", PROFILE.replace("profile", "pin"), {"revision": 2}, **BEARER)
        wait_for(lambda: "pinned_by" in request("GET", PROFILE, **BEARER).json, "the pin")
        assert "pinned_by" not in request("GET", PROFILE).json
        daemon.stop()
        assert request("GET", PROFILE).json["revision"] == 2
