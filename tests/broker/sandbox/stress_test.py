"""Programs that race the launcher, or load it."""

from pathlib import Path

import pytest

from tests.support.gpukit import SANITIZED
from tests.support.guest import SIM, guest

STRESS = Path("tests/broker/client/stress").resolve()
FLAGS = (*SIM, "--memory", "64MiB")
MANAGED = pytest.mark.skipif(SANITIZED, reason="the sanitizer has taken the addresses that it maps")


@pytest.mark.parametrize(
    "command",
    [
        *("race_pins", "discard", "fork_unpinned", "race_contexts"),
        pytest.param("race_managed", marks=MANAGED),
        pytest.param("swap_managed", marks=MANAGED),
    ],
)
def test_stress_suite(command):
    assert guest(STRESS, command, flags=FLAGS).stdout == "ok\n"


def test_8192_pins_leave_the_program_its_descriptors():
    assert guest(STRESS, "pins", 8192).stdout.endswith("ok\n")


def test_pinned_memory_has_a_flag():
    flags = (*SIM, "--pinned-memory", "1MiB")
    assert guest(STRESS, "pins", 32, flags=flags).stdout.endswith("ok\n")
    assert "pinning failed" in guest(STRESS, "pins", 65, flags=flags, status=1).stderr
