"""What a program sees by default, and how the flags widen that. Every secret here is made up."""

import os
import socket
import subprocess
import sys
import tempfile

import pytest

from tests.support.guest import SIM, guest, guest_command, python_guest

READ = "for path in sys.argv[1:]: print(attempt(lambda: open(path).read()))"
WRITE = "for path in sys.argv[1:]: print(attempt(lambda: open(path, 'w').write('x')))"


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "home/.ssh").mkdir(parents=True)
    (tmp_path / "home/.ssh/key").write_text("secret")
    (tmp_path / "home/work").mkdir()
    (tmp_path / "home/work/input").write_text("data")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def test_the_home_is_empty_and_writable(home):
    script = "ls -A ~; mkdir -p ~/.cache/triton && echo new >~/.cache/triton/x && cat ~/.cache/*/x"
    for folder in home, home.parent, "/":
        assert guest("sh", "-c", script, cwd=folder).stdout == "new\n"
    assert sorted(os.listdir(home)) == [".ssh", "work"]


def test_the_working_folder_is_read_only_and_nothing_beside_it_shows(home):
    assert python_guest(READ, "input", "../.ssh/key", cwd=home / "work") == ["ok", "ENOENT"]
    assert python_guest(WRITE, "input", "new", cwd=home / "work") == ["EROFS", "EROFS"]


def test_no_file_can_be_made_to_run_as_the_user(home):
    script = """
for mode in 0o4755, 0o2755, 0o755:
    print(attempt(lambda: os.open(f"new{mode}", os.O_CREAT, mode)))
    print(attempt(lambda: os.chmod("input", mode)))
"""
    found = python_guest(script, flags=(*SIM, "--bind", home / "work"), cwd=home / "work")
    assert found == ["EPERM"] * 4 + ["ok"] * 2


def test_pythons_settings_and_path_come_along(home, monkeypatch):
    (home / "work/mine.py").write_text("")
    monkeypatch.setenv("PYTHONPATH", str(home / "work"))
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    guest(sys.executable, "-c", "import mine, sys; assert sys.stdout.write_through", cwd="/")


def test_a_link_in_the_working_folder_leads_to_nothing_hidden(home):
    (home / "work/link").symlink_to(home / ".ssh/key")
    assert python_guest(READ, "link", cwd=home / "work") == ["ENOENT"]


@pytest.mark.parametrize(
    ("flag", "writing"), [("--ro-bind", "EROFS"), ("--bind", "ok"), ("--trusted", "EROFS")]
)
def test_a_flag_shows_more(home, flag, writing):
    flags = (*SIM, flag) if flag == "--trusted" else (*SIM, flag, home / ".ssh")
    assert python_guest(READ, home / ".ssh/key", flags=flags) == ["ok"]
    assert python_guest(WRITE, home / ".ssh/key", flags=flags) == [writing]


def test_only_a_few_variables_are_passed_on():
    passed = {"LANG": "C.UTF-8", "TERM": "vt100", "CUDA_VISIBLE_DEVICES": "0"}
    hidden = {"HF_TOKEN": "secret", "DATABASE_URL": "secret", "NCCL_SECRET": "secret"}

    def variables(*flags):
        script = "env; cat /proc/[0-9]*/environ 2>/dev/null | tr '\\0' '\\n'"
        env = os.environ | passed | hidden
        return set(guest("sh", "-c", script, flags=(*SIM, *flags), env=env).stdout.splitlines())

    assert {f"{name}={value}" for name, value in passed.items()} <= variables()
    assert not [line for line in variables() if "secret" in line]
    asked = variables("--env", "HF_TOKEN", "--env", "A=b=c", "--env", "NOT_SET")
    assert {line for line in asked if "secret" in line} == {"HF_TOKEN=secret"} and "A=b=c" in asked
    assert "DATABASE_URL=secret" in variables("--trusted")


def test_a_file_that_only_root_reads_is_out_of_reach(tmp_path):
    """In a mount namespace, /usr/local is the test's own, and its user is root there."""
    (tmp_path / "etc").mkdir()
    for name, mode in ("private", 0o600), ("public", 0o644):
        (tmp_path / "etc" / name).write_text(name + "\n")
        (tmp_path / "etc" / name).chmod(mode)
    tmp_path.chmod(0o755)
    inner = guest_command("sh", "-c", "cat /usr/local/etc/* /etc/shadow")
    outer = ["sh", "-c", 'mount --bind "$0" /usr/local && exec "$@"', tmp_path, *inner]
    unshare = ["unshare", "-m" if os.getuid() == 0 else "-rm"]
    assert subprocess.run([*unshare, *outer], stdout=subprocess.PIPE).stdout == b"public\n"


def test_an_input_file_cannot_be_changed_through_its_descriptor(home):
    code = """
        print(sys.stdin.read())
        for path in "/dev/stdin", "/proc/self/fd/0":
            print(attempt(lambda: open(path, "w")), attempt(lambda: os.chmod(path, 0)))
    """
    with (home / "work/input").open() as stream:
        assert python_guest(code, stdin=stream) == ["data", *["EROFS"] * 4]
    assert (home / "work/input").read_text() == "data"


def test_an_output_file_can_be_opened_again(home):
    with (home / "output").open("w") as stream:
        subprocess.run(guest_command("sh", "-c", "echo hi >/dev/stdout"), stdout=stream, check=True)
    assert (home / "output").read_text() == "hi\n"


def test_a_named_pipe_outside_takes_nothing(home):
    os.mkfifo(home / "work/pipe")
    reader = os.open(home / "work/pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert python_guest(WRITE, "pipe", cwd=home / "work")[0] in ("EACCES", "EROFS")
    assert os.read(reader, 1) == b""
    os.close(reader)


def test_all_scratch_space_has_one_bound(home):
    code = """
        for folder in "/tmp", "/dev/shm", "/var/tmp", "/run", "/dev", os.environ["HOME"]:
            print(attempt(lambda: open(folder + "/big", "wb").write(bytes(3 << 20))))
    """
    first, second, *others = python_guest(code, flags=(*SIM, "--tmp-size", "8MiB"))
    assert (first, second) == ("ok", "ok") and set(others) <= {"ENOSPC", "EROFS"}
    code = "facts = os.statvfs('/tmp'); print(facts.f_blocks * facts.f_frsize)"
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
    assert 0 < int(python_guest(code)[0]) <= memory // 4 + 4096


@pytest.mark.parametrize(
    ("script", "hint"),
    [
        ("cat ../.ssh/key", "hides {home}/.ssh/key; --ro-bind"),
        ("echo >new", "write in {home}/work; --bind"),
        ("cat ../missing", None),
    ],
)
def test_a_failure_says_what_was_hidden(home, script, hint):
    said = guest("sh", "-c", script + "; exit 3", cwd=home / "work", status=3).stderr
    assert hint.format(home=home) in said if hint else "gpukit" not in said
    assert "gpukit" not in guest("sh", "-c", script + "; true", cwd=home / "work").stderr


def test_a_script_in_a_virtual_environment_under_the_home(home):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home / "env"], check=True)
    (packages,) = (home / "env").glob("lib/*/site-packages")
    (packages / "mine.py").write_text("print('imported')")
    script = home / "env/bin/tool"
    script.write_text(f"#!{home}/env/bin/python\nimport mine, os\nprint(os.listdir('{home}'))")
    script.chmod(0o755)
    (home / "work/job").write_text("#!/usr/bin/env python\nimport mine")
    (home / "work/job").chmod(0o755)
    assert guest(script, cwd="/").stdout == "imported\n['env']\n"
    activated = os.environ | {"PATH": f"{home}/env/bin:/usr/bin:/bin"}
    assert guest("./job", cwd=home / "work", env=activated).stdout == "imported\n"


POOL = """
import multiprocessing, sys
def square(number):
    return number * number
if __name__ == "__main__":
    context = multiprocessing.get_context(sys.argv[1])
    with context.Pool(2) as pool, context.Manager() as manager:
        print(manager.list(pool.map(square, range(4))))
"""


@pytest.mark.parametrize("mode", ["fork", "spawn", "forkserver"])
@pytest.mark.parametrize("bound_tmpdir", [False, True])
def test_multiprocessing(home, mode, bound_tmpdir):
    (home / "work/pool.py").write_text(POOL)
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        flags = (*SIM, "--bind", folder) if bound_tmpdir else SIM
        options = {"flags": flags, "cwd": home / "work", "env": os.environ | {"TMPDIR": folder}}
        assert guest(sys.executable, "pool.py", mode, **options).stdout == "[0, 1, 4, 9]\n"
        assert python_guest("print(os.getenv('TMPDIR'))", **options) == [
            folder if bound_tmpdir else "None"
        ]


def test_ordinary_shell_work():
    assert int(guest("sh", "-c", "echo >/dev/null && echo $PPID").stdout) > 1


def test_the_terminal_has_a_name():
    ours, theirs = os.openpty()
    assert guest("tty", stdin=theirs).stdout.startswith("/dev/")
    os.close(ours)
    os.close(theirs)


ECHO = """
import socket
server = socket.create_server(("127.0.0.1", 8888))
print(flush=True)
peer = server.accept()[0]
peer.sendall(peer.makefile("rb").read().upper())
"""


def test_a_published_port_carries_both_ways():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        flags = (*SIM, "--publish", f"{port}:8888")
        assert "in use" in guest("true", flags=flags, status=1).stderr
    command = guest_command(sys.executable, "-ISc", ECHO, flags=flags)
    with subprocess.Popen(command, stdout=subprocess.PIPE) as launcher:
        launcher.stdout.readline()
        with socket.create_connection(("127.0.0.1", port), timeout=60) as client:
            client.sendall(b"a" * 3_000_000)
            client.shutdown(socket.SHUT_WR)
            assert client.makefile("rb").read() == b"A" * 3_000_000


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        *(("--publish", "0"), ("--publish", "a:b"), ("--env", "=x"), ("--tmp-size", "0")),
        *(("--ro-bind", "/no/such"), ("--pinned-memory", "lots")),
    ],
)
def test_a_wrong_flag_is_named(flag, value):
    assert flag in guest("true", flags=(*SIM, flag, value), status=2).stderr
