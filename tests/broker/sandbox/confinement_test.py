"""What a guest may and may not do. Every socket and file here is the test's own."""

import os
import pty
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support.gpukit import BINARY
from tests.support.guest import SIM, guest, guest_command, python_guest

HOST_NETWORK = (*SIM, "--network", "host")


@pytest.fixture
def visible():
    """A folder with a path short enough for sockets."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        yield Path(folder)


def listener(address, kind=socket.SOCK_STREAM):
    server = socket.socket(socket.AF_UNIX, kind)
    server.bind(str(address))
    if kind != socket.SOCK_DGRAM:
        server.listen()
    return server


def test_root_is_read_only_and_binds_are_writable(visible):
    (visible / "bound").mkdir()
    code = "for path in sys.argv[1:]: print(attempt(lambda: open(path, 'w').write('x')))"
    paths = (visible / "no", visible / "bound/yes", "/proc/driver/nvidia/params", "/proc/self/comm")
    flags = (*SIM, "--ro-bind", visible, "--bind", visible / "bound")
    assert python_guest(code, *paths, flags=flags) == ["EROFS", "ok", "EROFS", "ok"]
    assert [path.name for path in visible.rglob("*")] == ["bound", "yes"]


@pytest.mark.parametrize("flags", [SIM, (*SIM, "--trusted")])
def test_every_inherited_mount_is_read_only(flags):
    own = "/tmp", "/var/tmp", "/run", "/run/home", "/dev", "/dev/shm", "/dev/pts", "/proc"
    env = {"HOME": "/"}
    for line in guest("cat", "/proc/self/mountinfo", flags=flags, env=env).stdout.splitlines():
        path, options = line.split()[4:6]
        assert options.startswith("ro") or path in own, line


def test_tmp_run_and_dev_are_private():
    with tempfile.NamedTemporaryFile(dir="/tmp") as secret:
        script = f"test ! -e {secret.name} && echo new >{secret.name} && ls -I home /run"
        script += " && ls /dev"
        names = guest("sh", "-c", script, cwd="/").stdout.split()
        assert secret.read() == b""
    assert set(names) == {
        *("fd", "full", "null", "ptmx", "pts", "random", "shm", "tty", "urandom", "zero"),
        *("stdin", "stdout", "stderr", "nvidia0", "nvidiactl", "nvidia-uvm"),
    }


def test_no_capabilities_and_no_way_to_regain_them():
    code = """
        status = dict(line.split(":") for line in open("/proc/self/status"))
        print(int(status["CapEff"], 16), int(status["CapBnd"], 16), status["NoNewPrivs"])
        print(attempt(lambda: os.unshare(os.CLONE_NEWUSER)))
        print(attempt(lambda: os.listdir("/proc/1/root")))
        print(*sorted(name for name in os.listdir("/proc") if name.isdigit()))
    """
    assert python_guest(code) == ["0", "0", "1", "ENOSPC", "EACCES", "1", "2", "3"]


def test_no_network_unless_asked_for():
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = "print(attempt(lambda: socket.socket().connect(('127.0.0.1', int(sys.argv[1])))))"
        assert python_guest(code, server.getsockname()[1]) == ["ECONNREFUSED"]
        assert python_guest(code, server.getsockname()[1], flags=HOST_NETWORK) == ["ok"]


@pytest.mark.parametrize("network", ["none", "host"])
def test_no_unix_socket_outside_is_reached(visible, network):
    (visible / "bound").mkdir()
    abstract = f"gpukit-test-{os.getpid()}"
    code = """
        folder, abstract = sys.argv[1:]
        connect = lambda address: attempt(lambda: socket.socket(socket.AF_UNIX).connect(address))
        os.symlink(folder + "/s", "/tmp/link")
        os.chdir(folder)
        by_descriptor = f"/proc/self/fd/{os.open('s', os.O_PATH)}"
        for address in folder + "/s", "s", "bound/s", "/tmp/link", by_descriptor, "\\0" + abstract:
            print(connect(address))
        print(attempt(lambda: socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b"x", "d")))
        print(attempt(lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", "d")))
    """
    with (
        listener(visible / "s"),
        listener(visible / "bound/s"),
        listener(visible / "d", socket.SOCK_DGRAM),
        listener("\0" + abstract),
    ):
        flags = (*SIM, "--network", network, "--ro-bind", visible, "--bind", visible / "bound")
        results = python_guest(code, visible, abstract, flags=flags)
    assert len(results) == 8 and "ok" not in results
    assert results[:4] == ["EACCES"] * 4


def test_guests_own_sockets_work():
    code = """
        os.chdir("/tmp")
        for family, address in (1, "/dev/shm/a"), (1, "b"), (1, "\\0c"), (2, ("127.0.0.1", 4000)):
            server, client = socket.socket(family), socket.socket(family)
            server.bind(address)
            server.listen()
            client.connect(address)
            client.send(b"hello")
            print(server.accept()[0].recv(9).decode())
        print(attempt(socket.socketpair))
    """
    assert python_guest(code) == ["hello"] * 4 + ["ok"]


def test_only_pipes_and_files_are_inherited():
    pipe, folder, pair = os.pipe(), os.open("/", os.O_RDONLY), socket.socketpair()
    fds = (pipe[0], folder, pair[0].fileno())
    code = "for fd in sys.argv[1:]: print(attempt(lambda: os.fstat(int(fd))))"
    assert python_guest(code, *fds, pass_fds=fds) == ["ok", "EBADF", "EBADF"]
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as loose:
        assert "leads out" in guest("true", stdin=loose, status=2).stderr


def test_io_uring_and_other_system_call_tables_are_closed():
    code = "import ctypes; c = ctypes.CDLL(None, use_errno=True); "
    assert python_guest(code + "print(c.syscall(425, 1, 0), ctypes.get_errno())") == ["-1", "38"]
    python_guest(code + "c.syscall(0x40000000 + 39)", status=-signal.SIGSYS)


def test_terminal_works_but_cannot_be_typed_into():
    ours, theirs = pty.openpty()
    code = """
        import fcntl, termios
        print(os.isatty(0), attempt(lambda: fcntl.ioctl(0, termios.TIOCSTI, b"x")))
        print(attempt(os.openpty))
    """
    assert python_guest(code, stdin=theirs) == ["True", "ENOTTY", "ok"]
    os.close(ours)


def test_exit_status_and_streams_pass_through():
    result = guest("sh", "-c", "cat; echo err >&2; exit 42", input="in", status=42)
    assert (result.stdout, result.stderr) == ("in", "err\n")
    guest("sh", "-c", "kill -USR1 $$", status=-signal.SIGUSR1)
    assert "cannot run 'no-such-program'" in guest("no-such-program", status=127).stderr
    guest("/etc/passwd", status=126)


def test_a_missing_interpreter_is_named(tmp_path):
    script = tmp_path / "script"
    script.write_bytes(b"#!/bin/sh\r\necho hello\r\n")
    script.chmod(0o755)
    assert r"interpreter of '#!/bin/sh\x0d' is missing" in guest(script, status=127).stderr


def test_signals_are_forwarded():
    script = "trap 'exit 7' TERM; echo ready; while sleep 0.05; do :; done"
    with subprocess.Popen(guest_command("sh", "-c", script), stdout=subprocess.PIPE) as launcher:
        assert launcher.stdout.readline() == b"ready\n"
        launcher.terminate()
        assert launcher.wait(60) == 7


def test_each_signal_arrives_once_whether_sent_to_the_launcher_or_its_group():
    code = """if True:
        import signal
        wanted = {signal.SIGRTMIN, signal.SIGRTMIN + 1}
        signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
        while True:
            print("waiting", flush=True)
            print(signal.sigwait(wanted) - signal.SIGRTMIN, flush=True)
    """
    command = guest_command(sys.executable, "-ISc", code)
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as launcher:
        try:
            for send, number in (os.killpg, 0), (os.kill, 1), (os.kill, 0), (os.kill, 1):
                assert launcher.stdout.readline() == b"waiting\n"
                send(launcher.pid, signal.SIGRTMIN + number)
                assert int(launcher.stdout.readline()) == number
        finally:
            launcher.kill()


def test_signals_do_not_interrupt_calls_on_files():
    code = """
        import ctypes, signal
        libc = ctypes.CDLL(None)
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 1e-4, 1e-4)
        for path in "/dev/null", "/dev/nvidiactl":
            print(*{attempt(lambda: os.stat(path)) for _ in range(3000)})
            print(*{libc.close(libc.open(path.encode(), os.O_RDWR)) for _ in range(300)})
        signal.setitimer(signal.ITIMER_REAL, 0)
    """
    assert python_guest(code) == ["ok", "0", "ok", "0"]


def test_shared_memory_of_a_program_with_no_gpu_holds_no_descriptor():
    code = """
        import mmap
        kept = [mmap.mmap(-1, 4096) for _ in range(50)]
        print(len(os.listdir("/proc/self/fd")))
    """
    assert python_guest(code) == ["4"]


def test_a_program_in_a_private_folder_runs_by_a_link():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        shutil.copy("/bin/echo", folder)
        Path(folder, "link").symlink_to("echo")
        assert guest("./link", "hello", cwd=folder).stdout == "hello\n"


def test_signal_to_the_process_group_stays_inside():
    inner = "trap 'exit 5' USR2; kill -USR2 0; while sleep 0.05; do :; done"
    outer = ["sh", "-c", '"$@"; echo survived $?', "sh", *guest_command("sh", "-c", inner)]
    assert subprocess.check_output(outer, start_new_session=True, timeout=60) == b"survived 5\n"


@pytest.mark.parametrize("killed", [True, False])
def test_nothing_outlives_the_launcher(killed):
    script = "sleep 1000 & echo ready;" + ("wait" if killed else "")
    with subprocess.Popen(guest_command("sh", "-c", script), stdout=subprocess.PIPE) as launcher:
        assert launcher.stdout.readline() == b"ready\n"
        if killed:
            launcher.kill()
        assert launcher.communicate(timeout=60)[0] == b""  # The pipe ends only when sleep has.


def test_never_runs_unconfined():
    """A sandbox allows no user namespace, so it stands in for a kernel without them."""
    result = guest(BINARY.resolve(), *guest_command("echo", "ran")[1:], status=1)
    assert result.stdout == "" and "user namespaces" in result.stderr


@pytest.mark.parametrize(
    ("path", "message"), [("/no/such", "No such file"), ("/", "undo the sandbox")]
)
def test_wrong_bind(path, message):
    assert message in guest("true", flags=(*SIM, "--bind", path), status=2).stderr
