"""The probe as a process. Load makes waits longer, so only lower bounds are asserted."""
import binascii
import os
import platform
import resource
import subprocess

import pytest

from lab import ROOT, probe_image, wait_for

PROBE = probe_image("posix")
METHODS = ["clock_nanosleep", "clock_nanosleep_abs", "usleep", "select", "poll", "timerfd"]
SLEEP, UNTIL, LOADED = 7, 8, 4


def converse(*requests, command=(PROBE,)):
    """Returns each reply's words, without the envelope."""
    lines = [f"tare 1 1 {number} {words}" for number, words in enumerate(requests, 1)]
    script = "".join(f"{line} *{binascii.crc_hqx(line.encode(), 0xFFFF):04X}\n" for line in lines)
    done = subprocess.run(command, input=script, capture_output=True, text=True, check=True,
                          timeout=60)
    return [line.split()[4:-1] for line in done.stdout.splitlines()]


def lateness_ns(method, op=SLEEP, flags=0, request_us=300, adjust_us=0):
    replies = converse(f"use {METHODS.index(method)} 0 {adjust_us} 0",
                       f"run {op} {flags} 20 1 {request_us} 1 1 0")
    samples, = (words[2:] for words in replies if words[0] == "data")
    return [int(sample) for sample in samples]


def test_each_method_is_a_clock():
    assert [words[11] for words in converse("hello") if words[0] == "clock"][:6] == METHODS


@pytest.mark.parametrize("method", METHODS)
def test_a_method_waits_its_time_less_the_constant(method):
    assert min(lateness_ns(method) + lateness_ns(method, flags=LOADED)) >= 0
    # The constant takes the whole of these two seconds, and more.
    assert -2e9 <= min(lateness_ns(method, request_us=2000000, adjust_us=2000001)) < -1e9


@pytest.mark.parametrize("method", ["clock_nanosleep", "timerfd"])
def test_an_absolute_wait_takes_no_constant(method):
    assert min(lateness_ns(method, op=UNTIL, adjust_us=250)) >= 0


def test_poll_rounds_up():
    assert min(lateness_ns("poll", request_us=1001)) >= 999000


def test_a_host_is_a_unit_and_its_settings_are_its_build(daemon):
    builds = []
    for slack_ns in 1, 20000:
        unit = f"slack{slack_ns}"
        link = f"exec:{PROBE} --board desk --timer-slack {slack_ns}"
        daemon.post("/v1/units", {"name": unit, "link": link, "origin": "host"})
        run = daemon.run(unit, clock="clock_nanosleep", quick=True)
        assert run["status"] == "done", run
        profile = daemon.get(f"/v1/boards/desk/clocks/clock_nanosleep/profile?build={run['build']}")
        assert (profile["status"], profile["verification"]["early"]) == ("verified", 0)
        assert profile["overhead_ns"]["user"] > 0 and "irq" not in profile["overhead_ns"]
        assert profile["build"]["facts"].items() >= {
            "kernel": platform.release(), "priority": "0", "timer_slack_ns": str(slack_ns)}.items()
        assert profile["build"]["facts"]["policy"] in ("other", "batch", "idle")
        builds.append(run["build"])
    assert builds[0] != builds[1]


def compile_probe(folder, compiler, *more):
    """As the manual does it."""
    subprocess.run(["sh", "-c", f'{compiler} -pthread -Iwire -Iprobe -Iports/posix -Iprecise '
                    'wire/*.c probe/*.c ports/posix/*.c precise/*.c "$@"',
                    "-", *more, "-o", folder / "probe"],
                   cwd=ROOT / "firmware", check=True)
    return folder / "probe"


def facts_of(*command):
    return {word for words in converse("hello", command=command) for word in words}


def test_under_musl_it_knows_its_policy(scratch):
    probe = compile_probe(scratch, "musl-gcc")
    assert "policy=batch" in facts_of("chrt", "--batch", "0", probe)
    done = subprocess.run([probe, "--priority", "1"], input="", capture_output=True, text=True)
    assert done.returncode == 0 or "not permitted" in done.stderr


def test_a_priority_that_the_system_moves_is_no_build_fact(scratch):
    (scratch / "freebsd.c").write_text("""
        #include <pthread.h>
        int __wrap_pthread_getschedparam(pthread_t thread, int *policy, struct sched_param *own) {
            *policy = SCHED_OTHER;
            own->sched_priority = 83;
            return 0;
        }""")
    probe = compile_probe(scratch, "cc", scratch / "freebsd.c", "-Wl,--wrap=pthread_getschedparam")
    assert {"policy=other", "priority=0"} <= facts_of(probe)


def give_up_real_time():
    resource.setrlimit(resource.RLIMIT_RTPRIO, (0, 0))
    if os.geteuid() == 0:
        os.setuid(65534)


@pytest.mark.parametrize("flags, status, said", [
    ([], 0, "boot"),
    (["--priority", "80"], 1, "SCHED_FIFO"),
    (["--timer-slack", "50us"], 2, "not a number"),
    (["--board", "my desk"], 2, "not a board name"),
    (["desk"], 2, "unexpected argument")])
def test_it_needs_no_root_and_says_what_it_cannot_do(flags, status, said):
    with open(PROBE, "rb") as image:  # Its folder may be closed to another user.
        done = subprocess.run([f"/proc/self/fd/{image.fileno()}", *flags], input="", text=True,
                              pass_fds=[image.fileno()], preexec_fn=give_up_real_time,
                              capture_output=True, timeout=60)
    assert done.returncode == status and said in done.stdout + done.stderr


def test_a_host_has_one_lead_and_is_not_told_of_slack_that_it_lacks(daemon):
    daemon.post("/v1/units", {"name": "here", "origin": "host",
                              "link": f"exec:{PROBE} --timer-slack 1"})

    def with_costs():
        """A host too busy to keep periods of 1 ms has no share of the CPU for them."""
        [found] = daemon.run("here", quick=True, clock="clock_nanosleep_abs")["results"]
        return "cpu_share" in found.get("load", {}).get("stock", {}) and found
    result = wait_for(with_costs, "a run that kept its periods", 240)
    assert "precise" not in result and "slack" not in result.get("reason", "")
    assert 0 < result["load"]["stock"]["cpu_share"]["sleep"] < 1
