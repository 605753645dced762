"""What a stored import says about a board."""
from importing import FIXTURES, refusal, upload, warned
from lab import sim_link


def store(daemon, name, *flags):
    return daemon.tare_json("import", FIXTURES / name, *flags)


def profile(daemon, board, clock="usec"):
    return daemon.get(f"/v1/boards/{board}/clocks/{clock}/profile")


def test_each_board_of_a_file_gets_the_figures_as_printed(daemon):
    store(daemon, "ztimer/two_boards.log")
    first, second = profile(daemon, "first"), profile(daemon, "second")
    assert (first["status"], first["origin"], first["build"]["id"]) == \
        ("unverified", "hardware", "unknown")
    assert first["adjust"] == {"set": 80, "sleep": 90}
    assert first["overhead_ns"] == {"irq": 80000, "user": 170000}
    assert (second["adjust"], second["baked"]) == ({"set": 6, "sleep": 0}, {"set": 5, "sleep": 5})
    assert warned(first, "can make timers early")


def test_several_runs_and_threads_give_their_least(daemon):
    store(daemon, "ztimer/form2_and_3.log", "--board", "old")
    assert profile(daemon, "old")["adjust"] == {"set": 10}
    store(daemon, "cyclictest/dense_all_threads.txt", "--board", "host")
    host = profile(daemon, "host")
    assert (host["origin"], host["overhead_ns"]) == ("host", {"user": 2000})
    histogram = host["histogram"]["sleep"]
    assert sum(histogram["counts"]) + histogram["above"] == 2000


def test_what_one_thread_lacks_is_not_made_up(daemon):
    upload(daemon, "# Min Latencies: 00003 00004\n# Max Latencies: 00009\n", board="host")
    assert profile(daemon, "host")["lateness_ns"] == {"sleep": {"min": 3000}}


def test_relative_sleeps_are_kept_apart(daemon):
    store(daemon, "cyclictest/two_modes_ns.txt", "--board", "host")
    assert profile(daemon, "host")["overhead_ns"] == {"user": 1310}
    assert profile(daemon, "host", "usec-relative")["wait_ns"]["relative"]["min"] == 3050


def test_gravities_are_overheads_and_no_adjustment(daemon):
    store(daemon, "gravity/latmus.txt", "--board", "evl")
    stored = profile(daemon, "evl")
    assert stored["overhead_ns"] == {"irq": 0, "kernel": 1500, "user": 2500}
    assert not stored.get("adjust")


def test_timerlat_gives_each_context_its_overhead_and_each_wait_its_distribution(daemon):
    store(daemon, "timerlat/hist.txt", "--board", "rt")
    stored = profile(daemon, "rt")
    assert (stored["origin"], stored["overhead_ns"]) == ("host", {"irq": 0, "kernel": 3000})
    assert [stored["lateness_ns"][wait]["p99"] for wait in ("set", "sleep")] == [3000, 11000]
    assert set(stored["histogram"]) == {"set", "sleep"} and not stored.get("adjust")


def test_what_the_gravity_left_is_no_overhead(daemon):
    store(daemon, "latency/latmus_plot.txt", "--board", "evl")
    stored = profile(daemon, "evl")
    assert not stored.get("overhead_ns") and not stored.get("adjust")
    assert (stored["status"], stored["lateness_ns"]["sleep"]["p99"]) == ("unverified", 4000)
    both = b"".join((FIXTURES / name).read_bytes()
                    for name in ("gravity/latmus.txt", "latency/latmus_plot.txt"))
    upload(daemon, both, board="evl")
    stored = profile(daemon, "evl")
    assert (stored["overhead_ns"]["user"], stored["lateness_ns"]["sleep"]["min"]) == (2500, 1250)


def test_a_distribution_gives_leads_that_cover_its_bins(daemon):
    for name, leads in [("timerlat/hist.txt", {"set": 4, "sleep": 12}),
                        ("latency/latmus_plot.txt", {"sleep": 5}),
                        ("cyclictest/dense_all_threads.txt", {"sleep": 5}),
                        ("table/plain.csv", {"sleep": 15}),
                        ("timerlat/top_redrawn.txt", None), ("gravity/latmus.txt", None)]:
        [result] = store(daemon, name, "--board", "b", "--origin", "hardware")["run"]["results"]
        assert result.get("precise", {}).get("lead") == leads, name

    [result] = store(daemon, "timerlat/hist.txt", "--board", "b")["run"]["results"]
    assert (result["origin"], result["precise"]["lead"]["sleep"]) == ("host", 10), "it is capped"


def test_boards_as_people_name_them(daemon):
    def table(*boards):
        return "board,late_us\n" + "".join(f"{board},{i + 5}\n" for i, board in enumerate(boards))
    report = upload(daemon, table("uno", "Pico W", "UNO")).json
    assert [result["board"] for result in report["run"]["results"]] == ["uno", "Pico-W"]
    assert warned(report, "'UNO' is read as 'uno'") and warned(report, "'Pico W' is read as")
    assert warned(upload(daemon, table("Uno")).json, "give --board uno")
    assert refusal(daemon, table("Pi 3B+"), dry_run=0)["needs"] == "board"
    assert upload(daemon, table("Pi 3B+"), board="pi3").json["run"]["results"][0]["board"] == "pi3"


def test_the_polarity_of_a_capture_makes_another_run(daemon):
    flags = "--board", "b", "--request", "1ms"
    assert not store(daemon, "vcd/simulator.vcd", *flags)["duplicate"]
    assert not store(daemon, "vcd/simulator.vcd", *flags, "--active-low")["duplicate"]


def test_our_own_samples_are_listed_but_not_taken_back(daemon):
    run = store(daemon, "cyclictest/verbose.txt", "--board", "host")["run"]
    samples = daemon.request("GET", f"/v1/runs/{run['id']}/samples?format=csv").body
    assert samples.count(b"\n") == 1 + 7
    for data in samples, samples.replace(b",", b";"):
        assert "tare export" in refusal(daemon, data)["detail"]


def test_a_dry_run_that_finds_nothing_fails(daemon):
    done = daemon.tare("import", "--dry-run", "-", input="irq gravity... oops\n", status=1)
    assert "holds no measurement" in done.stderr and "tuning failed" in done.stderr


def test_an_early_timer_gives_no_constant(daemon):
    store(daemon, "usleep/without_offset.log", "--board", "early")
    stored = profile(daemon, "early")
    assert stored["adjust"] == {"sleep": 0} and not stored.get("overhead_ns")
    assert warned(stored, "3000 ns early")


def test_a_sweep_gives_a_curve_a_model_and_its_samples(daemon):
    requests = range(100, 20100, 100)
    table = "request_us,actual_us\n" + "".join(
        f"{request},{request + 40 + extra}\n" for request in requests for extra in range(3))
    run = upload(daemon, table, board="swept", metric="set").json["run"]
    stored = profile(daemon, "swept")
    assert stored["adjust"] == {"set": 40}
    assert abs(stored["model"]["set"]["fixed_ns"] - 40000) <= 1000
    assert sum(point["count"] for point in stored["curve"]["set"]["before"]) == 600
    [samples] = daemon.get(f"/v1/runs/{run['id']}/samples")["items"]
    assert samples["late_ns"][:3] == [40000, 41000, 42000]


def test_noise_is_rejected_and_displaces_nothing(daemon):
    store(daemon, "ztimer/form5.log")
    good = (FIXTURES / "ztimer/form5.log").read_text()
    run = upload(daemon, good.replace("34 avg_diff=32", "9000 avg_diff=700")).json["run"]
    assert run["status"] == "rejected" and "noise" in run["results"][0]["reason"]
    assert profile(daemon, "demo-board")["revision"] == 1


def test_an_import_never_displaces_a_verified_profile(daemon):
    daemon.tare("unit", "add", "sim", sim_link(), "--origin", "simulator")
    assert daemon.run("sim", quick=True)["status"] == "done"
    verified = profile(daemon, "atmega2560")
    for origin in "hardware", "simulator":
        store(daemon, "ztimer/form5.log", "--board", "atmega2560", "--origin", origin)
        assert profile(daemon, "atmega2560") == verified
    assert len(daemon.get("/v1/boards/atmega2560/clocks/usec/history")["items"]) == 3


def test_what_cannot_be_stored_says_why(daemon):
    def refused(name, **query):
        return refusal(daemon, (FIXTURES / name).read_bytes(), dry_run=0, **query)
    assert refused("usleep/with_offset.log")["needs"] == "board"
    assert refused("vcd/analyser.vcd", board="b")["needs"] == "request"
    failed = refusal(daemon, "irq gravity... oops\n", dry_run=0, board="b")
    assert "tuning failed" in failed["detail"]
    assert daemon.get("/v1/runs")["items"] == []
