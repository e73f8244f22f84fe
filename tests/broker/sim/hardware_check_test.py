"""tools/hardware-check must fail when it should, and never waste a machine's time."""

import json
import os
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.broker.sim.stand_ins import call, script, verdicts
from tests.support.peers import wait_for

INFERENCE = {
    "tokens": [1, 2],
    "logits_sha256": "aa",
    "distance_from_cpu": 1e-5,
    "tokens_per_second": {"eager": 200},
}
METRICS = {"memory_total_bytes": 8 << 30, "memory_used_bytes": 0, "temperature_celsius": 45}
READINGS = ", ".join(["A", "GPU-1", "01:00"] + ["1"] * 22)
REFUSE = "echo 'gpukit: tenant default: refused NV_X (0x1, 4 bytes): no' >&2"


def says(value):
    return f"echo '{value if isinstance(value, str) else json.dumps(value)}'"


def snapshot(source="nvml", **changes):
    metrics = {name: {"value": v, "source": source} for name, v in (METRICS | changes).items()}
    return says({"gpus": [{"uuid": "GPU-1", "name": "A", "metrics": metrics}]})


def usage(*mib):
    return says({"tenants": [{"memory_used_bytes": each << 20} for each in mib]})


def grinds(alone=100, capped=250, heavy=143, light=334):
    """A batch takes so many milliseconds. `tenant set` has left its arguments in a file."""
    return f"""echo grinding; [ "$5" = b ] || : >last; time=0
        while sleep 0.005; do
          case "$5 $(cat last)" in b*) cost={light};; *--unset*) cost={heavy};;
            *40%*) cost={capped};; *) cost={alone};; esac
          echo $((time += cost))
        done"""


# What the stand-ins do, by a word of their arguments. "broker WORD" replaces that in a sandbox.
ANSWERS = {
    "query-gpu=name,driver_version": says("A, 580.142"),
    "query-gpu=uuid": says("GPU-1, A, 8192, 0, 45, [N/A]"),
    "query-gpu=name,uuid": says(READINGS),
    "query-gpu=memory.total": says("4096"),
    "--tenants": f"if mkdir asked; then {usage(3000, 5000)}; else {usage(0, 0)}; fi",
    "--format json": snapshot(),
    "broker --config": "echo serving 2 tenants; exec sleep 600",
    "tenant set": 'echo "$*" >next; mv next last',
    "grind": grinds(),
    "hold": "echo holding; exec sleep 600",
    "inference": says(INFERENCE),
    "py start": 'echo "[$(date +%s), $(($(date +%s) + 1))]"',
    "is_available": says("True"),
    "zeros": "echo \"tensor([0.], device='cuda:0')\"",
}


def command(folder, changes, *flags):
    cases = ""
    for word, action in (changes | ANSWERS | changes).items():
        route = "broker" if word.startswith("broker ") and "--" not in word else "*"
        cases += f'{route}:*"{word.removeprefix(route + " ")}"*) {action} ;;\n'
    body = f'case "$ROUTE:$*" in\n{cases}*) echo ok ;;\nesac'
    enter = 'while [ "$1" != -- ]; do shift; done; shift; ROUTE=broker exec "$@"'
    script(folder / "bin/nvidia-smi", body)
    script(folder / "bin/python", body)
    script(folder / "bin/gpukit", f'if [ "$1" = run ]; then {enter}; fi\n{body}')
    tool = Path("tools/hardware-check").absolute()
    return {
        "args": [sys.executable, tool, "--gpukit", "gpukit", "--python", "python", *flags],
        "env": os.environ | {"PATH": f"{folder}/bin:{os.environ['PATH']}"},
        "cwd": folder,
    }


def check(folder, changes, *flags):
    options = command(folder, changes, *flags)
    return call(*options.pop("args"), **options)


def archived(folder, name):
    with tarfile.open(folder / "hardware-check.tar.gz") as archive:
        return archive.extractfile(f"hardware-check/{name}").read().decode()


def test_keeps_its_results_in_one_archive_and_never_overwrites_them(tmp_path):
    slower = says(INFERENCE | {"tokens_per_second": {"eager": 150}})
    result = check(tmp_path, {"broker inference": slower})
    assert result.returncode == 0, result.stdout + result.stderr
    assert "150 tokens/s against 200 directly, 0.750x (goal 0.98x: missed)" in result.stdout
    assert len(verdicts(result)) == 4 + len(check(tmp_path, {}, "--list").stdout.splitlines())
    assert archived(tmp_path, "summary.txt").splitlines() == verdicts(result)
    assert archived(tmp_path, "nccl-broker.out") == "ok\n"
    again = check(tmp_path, {})
    assert (again.returncode, "is not empty" in again.stderr) == (2, True)


@pytest.mark.parametrize(
    ("step", "changes", "message"),
    [
        ("nvml", {"--format json": snapshot(temperature_celsius=60)}, "is 60, not 45"),
        ("nvml", {"--format json": snapshot("sysfs")}, "came from sysfs, not nvml"),
        ("nvml", {"query-gpu=uuid": says("GPU-1, A, [N/A], [N/A]")}, "no value to compare"),
        ("milestone-1", {"broker -L": says("other")}, "something else through the broker"),
        (
            "milestone-2",
            {"broker query-gpu=name,uuid": says(READINGS.removesuffix("1") + "[N/A]")},
            "only the host can read mig",
        ),
        (
            "milestone-2",
            {"query-gpu=name,uuid": says(READINGS.replace(", 1", ", [N/A]"))},
            "memory.total is not read",
        ),
        ("trace-export", {"trace check": says("table: 580.142, calls: 0, refused: 0")}, "no call"),
        ("cublas", {"broker cublas": "yes >&2"}, "prints without end"),
        (
            "milestone-5",
            {"inference": says(INFERENCE | {"tokens_per_second": {"eager": 0}})},
            "ZeroDivisionError",
        ),
        ("milestone-3", {"is_available": says("False")}, "does not print True"),
        ("milestone-4", {"broker zeros": "exit 3"}, "ended with status 3"),
        ("quota", {"query-gpu=memory.total": says("8192")}, "shows as ['8192']"),
        ("compute-long", {"grind": grinds(capped=100)}, "a ceiling of 40 % gives 100.0 %"),
        ("compute-short", {"grind": grinds(heavy=200, light=200)}, "70:30 gives 50.0 %"),
        ("compute-graphs", {"grind": grinds(heavy=150, light=350)}, "70.0 % and loses 4.8 %"),
        ("tenants", {"--tenants": usage(0, 0)}, "the broker says [0, 0]"),
        ("milestone-5", {"broker inference": says(INFERENCE | {"tokens": [1]})}, "tokens differ"),
        (
            "milestone-5",
            {"inference": says(INFERENCE | {"distance_from_cpu": float("nan")})},
            "a logit is nan away",
        ),
        ("trace-export", {"trace check": "exit 1"}, "trace-export-check ended with status 1"),
        ("cublas", {"query-gpu=name,driver_version": "true"}, "lists no GPU"),
    ],
)
def test_fails_on_a_difference(tmp_path, step, changes, message):
    result = check(tmp_path, changes, "--only", step)
    assert result.returncode == 1
    assert any(line.startswith("FAIL") and message in line for line in verdicts(result))


def test_a_step_that_hangs_costs_only_its_own_time(tmp_path):
    hang = f"echo last words; {REFUSE}; {REFUSE}; trap '' TERM; sleep 600"
    flags = "--only", "cublas,cudnn", "--step-time", "3", "--jobs", "1"
    result = check(tmp_path, {"broker cublas": hang}, *flags)
    assert [line.split(" (")[0] for line in verdicts(result)[3:]] == ["FAIL cublas", "PASS cudnn"]
    assert "cublas-broker.out: last words" in result.stdout
    assert result.stdout.count("The broker refused NV_X (0x1, 4 bytes): no (in cublas-broker)") == 1


def test_all_that_a_trace_shows_refused_is_listed(tmp_path):
    lists = "for n in $(seq 12); do echo $n: call $n '(2 times)'; done; exit 1"
    result = check(tmp_path, {"trace check": lists}, "--only", "trace-export")
    assert result.stdout.count("The broker would refuse call") == 12
    assert "preflight-torch" not in result.stdout


def test_the_deadline_ends_all_steps(tmp_path):
    flags = "--only", "cublas,cudnn", "--deadline", "3", "--jobs", "1"
    result = check(tmp_path, {"cublas": "sleep 600"}, *flags)
    assert verdicts(result)[-1].endswith("not run, since the deadline has passed")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_the_archive_is_whole_when_the_check_is_cut_off(tmp_path, number):
    waits = f"touch {tmp_path}/waits; while [ -e {tmp_path}/waits ]; do sleep 0.1; done"
    options = command(tmp_path, {"cudnn": waits}, "--only", "cublas,cudnn", "--jobs", "1")
    with subprocess.Popen(**options) as process:
        wait_for((tmp_path / "waits").exists)
        process.send_signal(number)
        assert process.wait() != 0
    (tmp_path / "waits").unlink()
    assert "PASS cublas" in archived(tmp_path, "summary.txt")
