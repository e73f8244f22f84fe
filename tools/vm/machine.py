"""A guest with nvidia-shim.ko and Firecracker's kind of vsock. In QEMU it needs no KVM or root.

    with Machine(programs=[CLIENT]) as vm:
        ...  # Have a broker listen on vm.socket.
        vm.load()
        print(vm.run("client list").stdout)

A warning, an oops or damage to the kernel's heap fails the next command, or the end of the `with`.
"""

from __future__ import annotations

import base64
import json
import os
import re
import shlex
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, TypeVar

from tools.vm import image, kit
from tools.vm.firecracker import disk_of, plain_kernel

PATIENCE = 240  # Seconds. Only what has already failed waits that long.
DRIVERS = ("virtio_pci", "virtio_console", "vmw_vsock_virtio_transport")
DISK_DRIVERS = ("virtio_blk", "crc32c_generic", "ext4")
# The second line keeps a busy host from looking like broken hardware.
BOOT = (
    "console=ttyS0 loglevel=3 panic=-1 panic_on_warn=1 oops=panic "
    "no_timer_check nosoftlockup tsc=reliable rcupdate.rcu_cpu_stall_suppress=1 "
    "mitigations=off cryptomgr.notests"
)
HEAP_CHECKS = " slub_debug=FZP,kmalloc-*"
OWN_TAINT = 1 << 12 | 1 << 13  # A module from outside the kernel's tree, and unsigned.


class GuestError(AssertionError):
    pass


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str


T = TypeVar("T")


def until(condition: Callable[[], T], what: str = "a condition") -> T:
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited in vain for {what}")
        time.sleep(0.05)
    return value


def bound_to_us(command: Iterable[str | Path]) -> list[str]:
    """The same command, which is killed when the thread that starts it ends."""
    return ["setpriv", "--pdeathsig", "KILL", *map(str, command)]


class Job:
    """A command that runs in the guest's background."""

    def __init__(self, machine: Machine, command: str) -> None:
        self._machine = machine
        self._folder = machine.run("mktemp -d /run/job.XXXXXX").stdout.strip()
        program = shlex.quote(f"echo $$ >{self._folder}/pid; exec {command}")
        script = f"""
            (sh -c {program} >{self._folder}/out 2>&1; echo $? >{self._folder}/status) &>/dev/null &
            until [ -s {self._folder}/pid ]; do usleep 10000; done
            cat {self._folder}/pid"""
        self.pid = int(machine.run(script).stdout)

    def output(self) -> str:
        """So far, with the errors."""
        return self._machine.run(f"cat {self._folder}/out").stdout

    def wait_for(self, text: str) -> None:
        seen = f"grep -qF {shlex.quote(text)} {self._folder}/out"
        self._machine.run(f"until {seen} || [ -s {self._folder}/status ]; do usleep 50000; done")
        if text not in (output := self.output()):
            raise GuestError(f"the job ended without saying {text!r}: {output}")

    def wait(self) -> int:
        """The exit status, which is 128 more than a signal that ended it."""
        status = f"{self._folder}/status"
        script = f"until [ -s {status} ]; do usleep 50000; done; cat {status}"
        return int(self._machine.run(script).stdout)

    def kill(self) -> int:
        self._machine.run(f"kill -9 {self.pid}")
        return self.wait()


class Machine:
    """The guest boots while the caller goes on; the first command waits for it.

    Args:
      kernel: One of kit.KERNELS.
      programs: These go into /bin, with their libraries.
      files: More files, by their paths in the guest.
      shares: Host folders, which the guest sees read-only at their own paths.
      drivers: More of the kernel's modules to load.
      spare_drivers: Modules that the script /spare loads.
      cpu, arguments, boot: QEMU's model, and more words for its command and the kernel's.
      checked: Whether the kernel checks its heap, which is slow.
      env: Variables for every command.
      gpukit: With this binary, QEMU runs under `gpukit vmm`, and the guest has a window.
      window_mib: Its size, in place of the default.
      pmem: Whether it is a virtio-pmem device.
      firecracker: This program runs in place of QEMU. It needs `gpukit`, and a `cache` for disks.
      terminal: Whether the serial console is on this process's standard input and output.

    Attributes:
      folder: For sockets and other files. It goes with the machine.
      socket: Where the guest's connections to the host's port 9999 arrive.
      vmm_socket: Where `gpukit vmm` looks for the broker.
    """

    def __init__(
        self,
        kernel: str = kit.KERNELS[0],
        *,
        programs: Iterable[Path] = (),
        files: image.Files | None = None,
        shares: Sequence[Path] = (),
        drivers: Sequence[str] = (),
        spare_drivers: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        memory_mib: int = 512,
        cpus: int = 1,
        cpu: str = "qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt",
        arguments: Sequence[str] = (),
        boot: str = "",
        checked: bool = True,
        gpukit: Path | None = None,
        window_mib: int | None = None,
        pmem: bool = False,
        firecracker: Path | None = None,
        cache: Path | None = None,
        terminal: bool = False,
    ) -> None:
        self.kernel = kit.Kernel(kernel)
        self._killed = False
        self._boot_words = f"{BOOT}{HEAP_CHECKS * checked} {boot}"
        self._awaits_greeting = firecracker is not None
        with ExitStack() as self._stack:
            # A socket's path is short.
            temporary = tempfile.TemporaryDirectory(prefix="gpukit-vm.", dir="/tmp")
            self.folder = Path(self._stack.enter_context(temporary))
            self.socket = self.folder / "v.sock_9999"
            self.vmm_socket = self.folder / "tenant.sock"
            contents = {**image.with_libraries(programs), **(files or {})}
            self._write_image(contents, shares, drivers, spare_drivers, env or {})
            self._port, theirs = socket.socketpair()
            self._stack.enter_context(self._port)
            self._answers: IO[bytes] = self._stack.enter_context(self._port.makefile("rb"))
            self._send: Callable[[bytes], object] = self._port.sendall
            launcher = [str(gpukit), "vmm", "--broker", str(self.vmm_socket)] if gpukit else []
            launcher += ["--window", f"{window_mib}MiB"] if window_mib else []
            with theirs:
                if firecracker:
                    config = self._configure(shares, memory_mib, cpus, cache or self.folder)
                    launcher += ["--", str(firecracker), "--enable-pci", "--no-api"]
                    self.vmm = self._spawn("vmm", [*launcher, "--config-file", config], pipes=True)
                    # It reads its serial line only from a terminal or a pipe.
                    assert self.vmm.stdin and self.vmm.stdout
                    self._answers = self.vmm.stdout
                    self._send = partial(os.write, self.vmm.stdin.fileno())
                else:
                    words = [*arguments, *self._vsock(), *self._shares(shares)]
                    words += ["-cpu", cpu, "-smp", str(cpus)]
                    if gpukit:
                        launcher += ["--ram", f"{memory_mib}MiB", *["--pmem"] * pmem, "--"]
                    else:
                        ram = f"memory-backend-memfd,id=ram,size={memory_mib}M,share=on"
                        words += [
                            "-m",
                            f"{memory_mib}M",
                            "-object",
                            ram,
                            "-M",
                            "memory-backend=ram",
                        ]
                    self._boot(launcher, words, theirs, terminal)
            self._stack = self._stack.pop_all()

    def __enter__(self) -> Machine:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with self._stack:
            if error is None and not self._killed:
                self.check_kernel()

    def run(self, command: str, status: int | None = 0, timeout: float | None = PATIENCE) -> Result:
        """Runs a shell command as root. It must end with `status`, unless that is None."""
        line = re.sub(rb"[^!-\[\]-~]", lambda byte: b"\\0%03o" % byte[0][0], command.encode())
        try:
            self._port.settimeout(timeout)
            while self._awaits_greeting:
                self._awaits_greeting = self._answers.readline() not in (b"ready\n", b"")
            self._send(line + b"\n")
            code, *streams = (self._answers.readline() for _ in range(3))
            stdout, stderr = (base64.b64decode(one).decode(errors="replace") for one in streams)
            result = Result(int(code), stdout, stderr)
        except (OSError, ValueError) as error:
            self.kill()
            raise GuestError(f"the guest did not answer {command!r}\n{self._logs()}") from error
        if status is not None and result.status != status:
            log = "" if "dmesg" in command else self.run("dmesg | tail").stdout
            raise GuestError(f"{command!r} gave {result}\n{log}")
        return result

    def start(self, command: str) -> Job:
        """Starts one program, with its arguments."""
        return Job(self, command)

    def load(self, parameters: str = "") -> None:
        self.run(f"insmod /nvidia-shim.ko {parameters}")

    def unload(self) -> None:
        self.run("rmmod nvidia_shim")

    def take_log(self) -> str:
        """What the kernel has logged since the last call."""
        return self.run("dmesg -c").stdout

    def check_kernel(self) -> None:
        taint = int(self.run("cat /proc/sys/kernel/tainted").stdout)
        if taint & ~OWN_TAINT:
            raise GuestError(f"the kernel is tainted: {taint:#x}\n{self.take_log()}{self._logs()}")

    def kill(self) -> None:
        """Pulls the plug. The vsock's back end goes on."""
        self._killed = True
        self.vmm.kill()
        self.vmm.wait()

    def _logs(self) -> str:
        logs = sorted(self.folder.glob("*.log"))
        return "".join(f"== {log.name}\n{log.read_text(errors='replace')[-8000:]}" for log in logs)

    def _write_image(
        self,
        files: image.Files,
        shares: Sequence[Path],
        drivers: Sequence[str],
        spare_drivers: Sequence[str],
        env: Mapping[str, str],
    ) -> None:
        disks = self._awaits_greeting
        needed = [*DRIVERS, *drivers, *(DISK_DRIVERS if disks else ["virtiofs"] * bool(shares))]
        loaded = image.drivers(self.kernel, needed)
        modules = image.drivers(self.kernel, [*needed, *spare_drivers])
        setup = [f"insmod /modules/{name}.ko" for name in loaded]
        spare = [f"insmod /modules/{name}.ko" for name in modules if name not in loaded]
        for index, share in enumerate(shares):
            path = shlex.quote(str(share.absolute()))
            source = f"ext4 /dev/vd{chr(ord('a') + index)}" if disks else f"virtiofs share{index}"
            setup += [f"mkdir -p {path}", f"mount -o ro -t {source} {path}"]
        setup += [f"export {name}={shlex.quote(value)}" for name, value in env.items()]
        own: image.Files = {
            "/init": kit.FILES / "tools/vm/init",
            "/setup": "\n".join(setup).encode(),
            "/spare": "\n".join(spare).encode(),
            "/bin/busybox": kit.root("qemu") / "bin/busybox",
            "/nvidia-shim.ko": self.kernel.shim,
            **{f"/modules/{name}.ko": data for name, data in modules.items()},
        }
        image.write(self.folder / "initrd", {**own, **files})

    def _spawn(
        self,
        name: str,
        command: Sequence[str],
        pipes: bool = False,
        terminal: bool = False,
        fds: Sequence[int] = (),
    ) -> subprocess.Popen[bytes]:
        with (self.folder / f"{name}.log").open("w") as log:
            process = subprocess.Popen(
                bound_to_us(command),
                stdin=None if terminal else subprocess.PIPE if pipes else subprocess.DEVNULL,
                stdout=None if terminal else subprocess.PIPE if pipes else log,
                stderr=log,
                pass_fds=fds,
            )
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def _back_end(self, name: str, command: Sequence[str]) -> list[str]:
        """Starts a vhost-user program that listens on NAME in the folder."""
        process, path = self._spawn(name, command), self.folder / name

        # Its file exists a moment before it listens, and it takes only one connection.
        def listens() -> bool:
            if process.poll() is not None:
                raise GuestError(f"the back end for {name} does not run\n{self._logs()}")
            lines = Path("/proc/net/unix").read_text(errors="replace").splitlines()
            return any(line.endswith(f" {path}") and " 00010000 " in line for line in lines)

        until(listens, f"the back end for {name}")
        return ["-chardev", f"socket,id={name},path={path}"]

    def _configure(self, shares: Sequence[Path], mib: int, cpus: int, cache: Path) -> str:
        """Writes Firecracker's file. Commands go over its one serial line."""
        (self.folder / "firecracker.log").touch()
        drives = [
            {
                "drive_id": f"share{index}",
                "path_on_host": str(disk_of(share, cache)),
                "is_root_device": False,
                "is_read_only": True,
            }
            for index, share in enumerate(shares)
        ]
        config = {
            "boot-source": {
                "kernel_image_path": str(plain_kernel(self.kernel.image, cache)),
                "initrd_path": str(self.folder / "initrd"),
                "boot_args": f"{self._boot_words} loglevel=1 reboot=k port=/dev/ttyS0",
            },
            "drives": drives,
            "machine-config": {"vcpu_count": cpus, "mem_size_mib": mib},
            "vsock": {"guest_cid": 3, "uds_path": str(self.folder / "v.sock")},
            "logger": {"log_path": str(self.folder / "firecracker.log")},
        }
        (self.folder / "vm.json").write_text(json.dumps(config))
        return str(self.folder / "vm.json")

    def _vsock(self) -> list[str]:
        vm = f"guest-cid=3,socket={self.folder}/vsock,uds-path={self.folder}/v.sock"
        command = [*kit.program("vhost_device_vsock", "usr/bin/vhost-device-vsock"), "--vm", vm]
        return [*self._back_end("vsock", command), "-device", "vhost-user-vsock-pci,chardev=vsock"]

    def _shares(self, shares: Sequence[Path]) -> list[str]:
        arguments = []
        for index, share in enumerate(shares):
            name = f"share{index}"
            command = kit.program("virtiofsd", "usr/libexec/virtiofsd")
            command += ["--socket-path", str(self.folder / name), "--shared-dir", str(share)]
            command += ["--readonly", "--sandbox=none", "--seccomp=none", "--cache=always"]
            arguments += self._back_end(name, [*command, "--inode-file-handles=never"])
            arguments += ["-device", f"vhost-user-fs-pci,chardev={name},tag={name}"]
        return arguments

    def _boot(
        self, launcher: list[str], arguments: list[str], theirs: socket.socket, terminal: bool
    ) -> None:
        tree = kit.root("qemu")
        command = [*launcher, "env", f"QEMU_MODULE_DIR={tree}/usr/lib/{kit.MULTIARCH}/qemu"]
        command += kit.program("qemu", "usr/bin/qemu-system-x86_64")
        command += ["-L", f"{tree}/usr/share/qemu", "-L", f"{tree}/usr/share/seabios"]
        # With a thread each, the CPUs would spin for one another on a busy host.
        command += ["-accel", "tcg,thread=single"]
        command += ["-machine", "q35", "-nic", "none", "-display", "none"]
        command += ["-nodefaults", "-no-user-config", "-no-reboot"]
        command += ["-kernel", str(self.kernel.image), "-initrd", f"{self.folder}/initrd"]
        command += ["-append", self._boot_words, "-serial", "chardev:console"]
        command += ["-monitor", f"unix:{self.folder}/monitor,server=on,wait=off"]
        console = "stdio,signal=off" if terminal else "null"
        command += ["-chardev", f"{console},id=console,logfile={self.folder}/console.log"]
        command += ["-chardev", f"socket,id=port,fd={theirs.fileno()}"]
        command += ["-device", "virtio-serial-pci", "-device", "virtserialport,chardev=port"]
        self.vmm = self._spawn("vmm", [*command, *arguments], False, terminal, [theirs.fileno()])
        if terminal:
            # QEMU puts the terminal's modes back only if it is asked to end.
            self._stack.callback(self.vmm.wait)
            self._stack.callback(self.vmm.terminate)
