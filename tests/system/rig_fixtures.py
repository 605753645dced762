"""Boards from rig.py that are unplugged when the test ends."""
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
