"""Cheap things for the client's tests to work on."""


def write_table(path, late_us):
    """A file to import, whose least lateness is late_us."""
    rows = "".join(f"{1000 + i},{1000 + i + late_us + i % 5}\n" for i in range(50))
    path.write_text("requested (us),actual (us)\n" + rows)
    return path


def add_waiting_unit(daemon, name="waiting"):
    """A unit whose runs go on until they are cancelled."""
    daemon.post("/v1/units", {"name": name, "link": "exec:true", "origin": "host",
                              "hooks": {"acquire": "sleep 100"}})
