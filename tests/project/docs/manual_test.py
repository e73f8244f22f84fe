"""The man page through groff, and the completions through real shells."""

import os
import pty
import select
import subprocess
from pathlib import Path

import pytest

COMPLETIONS = Path("packaging/completions").absolute()
CASES = [
    ("gpukit doc", "doctor"),
    ("gpukit --form", "--format"),
    ("gpukit --format js", "json"),
    ("gpukit --fields id,power_li", "id,power_limit_watts"),
    ("gpukit --demo serve --lis", "--listen"),
    ("gpukit pmda inst", "install"),
    ("gpukit doctor --bundle packagi", "packaging"),
]


def test_man_page_renders_without_warnings():
    command = [os.environ["GROFF"], "-man", "-Tascii", "-P-cbou", "-ww", "packaging/man/gpukit.1"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stderr == ""
    for expected in ("gpukit pmda install", "--bundle DIR", "power_watts", "Sysman"):
        assert expected in result.stdout


@pytest.mark.parametrize(("line", "expected"), CASES)
def test_bash(line, expected):
    script = (
        'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gpukit; echo "${COMPREPLY[@]}"'
    )
    command = ["bash", "-c", script, COMPLETIONS / "gpukit.bash", *line.split()]
    assert subprocess.check_output(command, text=True).split() == [expected]


def test_zsh(tmp_path):
    (tmp_path / ".zshrc").write_text(
        f"fpath=({COMPLETIONS} $fpath); autoload -U compinit; compinit -u -D\n"
        'gpukit() { print -r -- "ran:${@[-1]}:end" }\n'
    )
    terminal, other_end = pty.openpty()
    with subprocess.Popen(
        [os.environ["ZSH"], "-d", "-i"],
        stdin=other_end,
        stdout=other_end,
        stderr=other_end,
        env=os.environ | {"ZDOTDIR": str(tmp_path), "TERM": "xterm"},
        start_new_session=True,
    ) as shell:
        try:
            for line, expected in CASES:
                os.write(terminal, f"{line}\t\n".encode())
                screen = b""
                while b":end" not in screen:
                    assert select.select([terminal], [], [], 60)[0], screen
                    screen += os.read(terminal, 4096)
                assert f"ran:{expected}".encode() in screen
        finally:
            shell.kill()
