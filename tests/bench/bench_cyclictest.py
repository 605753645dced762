"""The POSIX probe beside cyclictest: the same call, interval and policy, in alternating rounds."""
import binascii
import os
import statistics
import subprocess

from lab import probe_image

INTERVAL_US, LOOPS, ROUNDS = 1000, 160, 25
OPS = {"absolute": 8, "relative": 7}
POLICIES = {"other": [], "fifo 80": ["--priority", "80"]}  # Both programs spell it so.


def output_of(command, text=""):
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True,
                          timeout=60).stdout


def request(sequence, words):
    line = f"tare 1 1 {sequence} {words}"
    return f"{line} *{binascii.crc_hqx(line.encode(), 0xFFFF):04X}\n"


def probe_ns(mode, flags):
    script = request(1, "use 0 0 0 0") + request(2, f"run {OPS[mode]} 0 {LOOPS} 1 "
                                                    f"{INTERVAL_US} 1 1 0")
    replies = map(str.split, output_of([probe_image("posix"), *flags], script).splitlines())
    return [int(word) for words in replies if words[4] == "data" for word in words[6:-1]]


def cyclictest_ns(mode, flags):
    command = ["cyclictest", "--default-system", "--nsecs", "--verbose", "--quiet",
               f"--interval={INTERVAL_US}", f"--loops={LOOPS}", *flags]
    if mode == "relative":
        command.append("--relative")
    rows = (line.split(":") for line in output_of(command).splitlines())
    return [int(row[2]) for row in rows if row[0].strip() == "0" and len(row) == 3]


def compare(mode, policy):
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours += probe_ns(mode, POLICIES[policy])
        theirs += cyclictest_ns(mode, POLICIES[policy])
    assert min(len(ours), len(theirs)) > 0.9 * ROUNDS * LOOPS, (len(ours), len(theirs))
    probe_us, peer_us = statistics.median(ours) / 1000, statistics.median(theirs) / 1000
    print(f"  {policy:8} {mode:9} {probe_us:8.1f} {peer_us:11.1f} {probe_us / peer_us:6.2f}")


def may_run_in_real_time():
    def become_real_time():
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(80))
    try:
        subprocess.run(["true"], preexec_fn=become_real_time, check=True)
    except subprocess.SubprocessError:
        return False
    return True


def main():
    print(f"clock_nanosleep of {INTERVAL_US} µs: median lateness of {ROUNDS * LOOPS}, in µs")
    if not may_run_in_real_time():
        print("  skipped: cyclictest needs the right to use SCHED_FIFO; run this as root")
        return
    print(f"  {'policy':8} {'mode':9} {'probe':>8} {'cyclictest':>11} {'ratio':>6}")
    for policy in POLICIES:
        for mode in OPS:
            compare(mode, policy)


if __name__ == "__main__":
    main()
