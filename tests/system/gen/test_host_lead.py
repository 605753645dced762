"""A program on a host gets its lead whatever it was built with."""
import os
import platform
import re
import subprocess

import pytest

from lab import BUILD, probe_image
from mock_lab import mock_fixture, profile  # noqa: F401


def host(revision, lead, clock="clock_nanosleep", **facts):
    facts = {"kernel": platform.release(), "policy": "other", "opt": "-Os", **facts}
    return profile(revision, board="posix", clock=clock, origin="host",
                   build={"id": f"{revision:08x}", "facts": facts},
                   precise=lead and {"lead": {"sleep": lead}, "cover": "p99"})


def run_example(url):
    """Returns the lead that it took, and its complaint."""
    done = subprocess.run([BUILD / "tests/precise_loop"], env={**os.environ, "TARE_URL": url},
                          capture_output=True, text=True, check=True, timeout=60)
    assert int(re.search(r"at least (-?\d+) ns", done.stdout)[1]) >= 0
    return int(re.match(r"lead (\d+) us", done.stdout)[1]), done.stderr


@pytest.mark.parametrize("profiles, lead", [
    ([host(1, 11), host(2, 12, opt="-O3"), host(3, None), host(4, 14, clock="timerfd")], 12),
    ([host(2, 12, kernel="2.6"), host(1, 11)], 11),
    ([host(1, 11, kernel="2.6"), host(2, 12, policy="fifo")], 11)])
def test_the_example_takes_the_lead_that_fits_best(mock, profiles, lead):
    mock.profiles = profiles
    assert run_example(mock.url) == (lead, "")


def test_the_example_runs_without_a_lead_and_says_why(mock):
    mock.profiles = [host(1, None)]
    lead, said = run_example(mock.url)
    assert lead == 50 and "calibrate its clock clock_nanosleep" in said


def test_gen_gives_a_hosts_lead_to_other_flags_but_not_to_another_kernel(mock):
    mock.profiles = [host(1, 11), host(2, 99, kernel="2.6")]
    words = ("gen", "posix", "--fact=opt=-O3", "--fact=compiler=clang")
    done = mock.tare(*words, f"--fact=kernel={platform.release()}", "--leads-only")
    assert "LEAD_SLEEP 11\n" in done.stdout and done.stderr == ""
    assert "other builds" in mock.tare(*words, "--fact=kernel=9", "--leads-only").stderr
    mock.tare(*words, f"--fact=kernel={platform.release()}", status=4)


def test_a_calibrated_host_gives_its_lead(daemon):
    daemon.tare("unit", "add", "desk", f"exec:{probe_image('posix')}", "--origin", "host")
    daemon.tare("calibrate", "desk", "--quick", "--clock", "clock_nanosleep")
    lead = daemon.tare_json("profile", "posix")["precise"]["lead"]["sleep"]
    assert run_example(daemon.url) == (lead, "")
    done = daemon.tare("gen", "posix", "--leads-only", "--fact=opt=-O3")
    assert f"LEAD_SLEEP {lead}\n" in done.stdout and "other builds" not in done.stderr
