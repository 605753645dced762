"""Boards from rig.py that are unplugged when the test ends."""
import socket

import pytest

import rig


@pytest.fixture
def cables():
    cables = []
    yield cables
    for cable in cables:
        cable.unplug()


@pytest.fixture
def plug(cables, scratch):
    def plug(firmware, name="tty"):
        cables.append(rig.Port(scratch / name, firmware))
        return cables[-1]
    return plug


@pytest.fixture
def serve(cables):
    def serve(firmware, port=0):
        cables.append(rig.Server(firmware, port))
        return cables[-1]
    return serve


@pytest.fixture
def refusing_port():
    """Bound, so that no other test's server can take it, and not listening."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]
