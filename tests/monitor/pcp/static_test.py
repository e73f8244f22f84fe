"""The static build, which cannot load PCP's library."""

import pytest

from tests.support import gpukit


@pytest.mark.parametrize("command", [["pmda"], ["pmda", "install"]])
def test_says_which_binary_to_use(command, tmp_path):
    env = {"PCP_CONF": str(tmp_path / "pcp.conf")}
    said = gpukit.run(*command, "--demo", status=1, env=env).stderr
    assert "use the default build of gpukit" in said


def test_still_prints_the_names():
    assert "\tutil\t450:19:0\n" in gpukit.run("pmda", "pmns").stdout
