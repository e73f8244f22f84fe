"""`pmda install` and `pmda remove` against Debian's pmcd and name space tools."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import gpukit
from tests.support.pcp import PMCD_NAMES, installation
from tests.support.peers import wait_for
from tests.support.tree import Tree

ACCESS = '\n# Who may store\n[access]\ndisallow ".*" : store;\nallow "local:*" : all;\n'
DEMO = ("--demo", *gpukit.PATIENT)


@pytest.fixture
def pcp():
    with installation() as pcp:
        pcp.conf.write_text("# gpukit 450 is a comment\n" + pcp.conf.read_text() + ACCESS)
        yield pcp


def pmda(pcp, *arguments, status=0):
    return gpukit.run("pmda", *arguments, env=pcp.env, status=status).stderr


def names(pcp):
    return sorted(pcp.tool("pminfo", "-m", "-n", pcp.pmns).splitlines())


def files(pcp):
    found = [pcp.conf, *pcp.pmns.parent.iterdir(), *(pcp.folder / "pmdas").rglob("*")]
    return {path: path.is_file() and path.read_bytes() for path in found}


def agent_pid(pcp):
    return int(re.findall(r"^gpukit +\d+ +(\d+)", pcp.log.read_text(), re.M)[-1])


def test_install_and_remove_can_be_repeated_and_leave_the_rest_alone(pcp):
    pcp.conf.chmod(0o640)
    conf, others = pcp.conf.read_text(), names(pcp)
    pcp.start()
    assert "pminfo -f gpukit" in pmda(pcp, "install", *DEMO)
    assert pcp.fetch("gpukit.hinv.ngpu") == {"gpukit.hinv.ngpu": {None: 4}}
    assert (pcp.log.parent / "gpukit.log").exists()
    assert not any(name.startswith("darwin") for name in names(pcp))
    installed, first_pid = files(pcp), agent_pid(pcp)

    pmda(pcp, "install", *DEMO)
    assert files(pcp) == installed
    assert agent_pid(pcp) != first_pid
    assert pcp.fetch("pmcd.pid") == {"pmcd.pid": {None: pcp.process.pid}}

    for said in ("removed", "not installed"):
        assert said in pmda(pcp, "remove")
        assert (pcp.conf.read_text(), names(pcp)) == (conf, others)
        assert sorted(files(pcp)) == [pcp.conf, pcp.pmns]
    assert pcp.conf.stat().st_mode & 0o777 == 0o640
    assert "gpukit" not in pcp.ask("pminfo")


def test_installing_again_changes_domain_names_and_flags(pcp, tmp_path):
    tree = Tree(tmp_path / "root")
    tree.add_amd()
    pcp.start()
    pmda(pcp, "install", *DEMO, "--darwin-names", "--gpu", "1", "--gpu", "2")
    assert pcp.fetch("darwin.hinv.ngpu") == {"darwin.hinv.ngpu": {None: 2}}
    pmda(pcp, "install", "--domain", 300, "--root", os.path.relpath(tree.root), *gpukit.PATIENT)
    assert pcp.fetch("gpukit.gpu.util") == {"gpukit.gpu.util": {"gpu0": 37}}
    assert {name.split()[2].split(".")[0] for name in names(pcp)} == {"2", "300", "511"}
    assert len(re.findall("^gpukit", pcp.conf.read_text(), re.M)) == 1


def test_folder_has_the_usual_scripts(pcp):
    pmda(pcp, "install", *DEMO, "--darwin-names", "--domain", 300)
    installed = files(pcp)
    folder = pcp.folder / "pmdas/gpukit"
    subprocess.run(["./Install"], cwd=folder, env=os.environ | pcp.env, check=True)
    assert files(pcp) == installed
    subprocess.run(["./Remove"], cwd=folder, env=os.environ | pcp.env, check=True)
    assert not folder.exists()


def test_stopped_pmcd_loads_the_agent_at_its_start(pcp):
    assert "when pmcd starts" in pmda(pcp, "install", *DEMO)
    pcp.start()
    assert pcp.fetch("gpukit.hinv.ngpu") == {"gpukit.hinv.ngpu": {None: 4}}


def test_before_the_name_space_is_first_built(pcp):
    pcp.pmns.unlink()
    pmda(pcp, "install", *DEMO)
    assert "gpukit.gpu.util PMID: 450.19.0" in names(pcp)
    assert (pcp.pmns.parent / ".NeedRebuild").exists()
    pmda(pcp, "remove")
    assert not pcp.pmns.exists()


def test_beside_debians_own_agents(pcp):
    pcp.conf.write_text((pcp.packages / "etc/pcp/pmcd/pmcd.conf").read_text())
    parts = [pcp.packages / f"usr/lib/pcp/pmns/root_{name}" for name in ("linux", "mmv", "proc")]
    pcp.tool("../lib/pcp/bin/pmnsmerge", "-f", *parts, pcp.pmns)
    conf, others = pcp.conf.read_text(), names(pcp)
    assert len(others) > 1000
    pmda(pcp, "install", *DEMO, "--darwin-names")
    assert [name for name in names(pcp) if " 450." not in name] == others
    assert pcp.conf.read_text().index("\ngpukit\t") < pcp.conf.read_text().index("[access]")
    pmda(pcp, "remove")
    assert (pcp.conf.read_text(), names(pcp)) == (conf, others)


def with_darwin(pcp, leaf):
    root = PMCD_NAMES.replace("\tpmcd\n", "\tpmcd\n\tdarwin\n")
    pcp.pmns.write_text(root + f"darwin {{\n\tgpu\n}}\ndarwin.gpu {{\n\t{leaf}\t78:19:0\n}}\n")


def test_another_agents_darwin_names_stay(pcp):
    with_darwin(pcp, "theirs")
    others = names(pcp)
    pmda(pcp, "install", *DEMO, "--darwin-names")
    assert {"darwin.gpu.util PMID: 450.19.0", *others} < set(names(pcp))
    pmda(pcp, "remove")
    assert names(pcp) == others


def refused(pcp, *flags, status=1):
    before = files(pcp)
    said = pmda(pcp, "install", *flags, status=status)
    assert files(pcp) == before
    assert said.count("\n") == 1
    return said


def test_another_agents_name_or_domain_is_refused(pcp):
    with_darwin(pcp, "util")
    assert "darwin.gpu.util" in refused(pcp, *DEMO, "--darwin-names")
    assert "taken by the agent pmcd" in refused(pcp, *DEMO, "--domain", 2)
    assert "taken by the metric darwin.gpu.util" in refused(pcp, *DEMO, "--domain", 78)


def test_flags_that_the_agent_could_not_use_are_refused(pcp, tmp_path):
    assert "no GPU has" in refused(pcp, *DEMO, "--gpu", 9, status=2)
    for name in ("a b", "a\nevil 9 pipe binary x", "a'b", "a#b"):
        assert "cannot pass on" in refused(pcp, "--root", Tree(tmp_path / name).root, status=2)


def test_damaged_name_space_is_left_as_it_is(pcp):
    pcp.pmns.write_text("root {\n\tpmcd\n")
    assert "pminfo failed" in refused(pcp, *DEMO)


def test_another_installs_lock_is_respected(pcp):
    Path(f"{pcp.pmns}.lock").touch()
    assert "root.lock" in refused(pcp, *DEMO)


def test_folder_that_cannot_be_made_changes_nothing(pcp):
    (pcp.folder / "pmdas").rmdir()
    assert "cannot create" in refused(pcp, *DEMO)


def test_interrupted_install_restores_the_old_set_up(pcp):
    # This pmcd reads another file, so the agent never appears.
    pcp.env["PCP_PMCDCONF_PATH"] = shutil.copy(pcp.conf, pcp.folder / "other.conf")
    pcp.start()
    del pcp.env["PCP_PMCDCONF_PATH"]
    before = files(pcp)
    command = [gpukit.BINARY, "pmda", "install", *DEMO]
    with subprocess.Popen(command, env=os.environ | pcp.env) as install:
        wait_for(lambda: "\ngpukit\t" in pcp.conf.read_text())
        install.terminate()
    assert install.returncode == 1
    assert files(pcp) == before


def test_hand_written_entries(pcp):
    other = "other 9 pipe binary /bin/other \\\n  gpukit 450"
    pcp.conf.write_text(f"  gpukit 7 pipe binary /old \\\n  pmda\n{other}")
    pmda(pcp, "remove")
    assert pcp.conf.read_text() == other
    pmda(pcp, "install", *DEMO)
    assert pcp.conf.read_text().startswith(f"{other}\ngpukit\t450\tpipe\tbinary\t")


def test_without_pcp(pcp):
    pcp.env["PCP_CONF"] = str(pcp.folder / "missing")
    assert "is PCP installed?" in refused(pcp, *DEMO)
    assert "is PCP installed?" in pmda(pcp, "remove", status=1)
