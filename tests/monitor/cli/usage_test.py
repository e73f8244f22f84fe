"""Wrong usage gets one clear line and exit status 2."""

import pytest

from tests.support.gpukit import run
from tests.support.tree import Tree


def refusal(*arguments):
    result = run(*arguments, status=2)
    assert result.stdout == "" and result.stderr.count("\n") == 1
    return result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--formt json", "unknown flag '--formt'; did you mean '--format'?"),
        ("--verbos=1", "did you mean '--verbose'?"),
        ("--json", "did you mean '--format json'?"),
        ("-demo", "did you mean '--demo'?"),
        ("docter", "unknown command 'docter'; did you mean 'doctor'?"),
        ("doctor --bundel x", "did you mean '--bundle'?"),
        ("help", "unknown command 'help'; see 'gpukit --help'"),
        ("version", "did you mean '--version'?"),
        ("serve --port 9000", "unknown flag '--port'; see 'gpukit serve --help'"),
        ("--format yaml", "prometheus\n"),
        ("--format jsno", "did you mean 'json'?"),
        ("--fields temp", "did you mean 'temperature_celsius'?"),
        ("--fields power_wats,id", "did you mean 'power_watts'?"),
        ("--fields ,", "--fields"),
        ("--format", "--format"),
        ("--root=", "--root: '' is empty"),
        ("--root= --demo", "--root: '' is empty"),
        ("record -- --file other", "unexpected argument 'other'"),
        ("--interval soon", "not a duration"),
        ("--interval=-1s", "between 0 and 24h"),
        ("--window inf", "between 0 and 24h"),
        ("--count 1.5", "not a whole number"),
        ("--count 99999999999999999999", "not a whole number"),
        ("--timeout 0", "at least 1ms"),
        ("--demo --root /", "not both"),
        ("--demo --gpu 9 --timeout 30s", "choose from 0 (0000:01:00.0), 1"),
        ("--format json doctor", "--format is not a flag of 'gpukit doctor'"),
        ("--\x1b[2J", "'--\\x1b[2J'"),
    ],
)
def test_wrong_usage(arguments, message):
    assert message in refusal(*arguments.split())


def test_wrong_root_gets_the_nearest_right_one(tmp_path):
    good = Tree(tmp_path / "capture").root
    for wrong in (tmp_path / "captrue", good / "sys", good / "sys/class/drm", tmp_path):
        assert refusal("--root", wrong).endswith(f"did you mean '{good}'?\n")
    (tmp_path / "file").touch()
    assert "Not a directory" in refusal("--root", tmp_path / "file")


def test_help_has_examples_and_fits():
    text = run("--help").stdout
    assert "Examples:\n  gpukit\n" in text
    assert max(map(len, text.splitlines())) <= 80
    assert "--bundle DIR" in run("doctor", "-h").stdout


def test_version():
    assert run("--version").stdout.startswith("gpukit 0.")
