"""A guest under QEMU's emulation, where only the ratios say anything."""

import socket
import subprocess

from tests.bench.measure import in_turns, row
from tests.support.gpukit import BINARY
from tests.vm.host import PAGES, Broker, tenant
from tools.vm.machine import Machine


def vm(_):
    options = {"programs": [PAGES], "memory_mib": 4608, "checked": False, "gpukit": BINARY}
    with (
        Machine(pmem=True, **options) as guest,
        Broker(guest.folder, tenant("vm", guest.socket, vmm=guest.vmm_socket)) as broker,
        socket.create_server(f"{guest.folder}/v.sock_9998", family=socket.AF_UNIX) as echo,
    ):
        guest.load()

        def times(mappings):
            job = guest.start(f"pages time {mappings}")
            with echo.accept()[0] as end:
                subprocess.run("cat", stdin=end, stdout=end, check=False)
            assert job.wait() == 0, job.output()
            return [int(nanos) * 1e-9 for nanos in job.output().split()]

        def scatter(mib):
            broker.wait_until("vm", pinned=0)
            runs, nanos = map(int, guest.run(f"pages scatter {mib}", timeout=900).stdout.split())
            assert runs > mib * 250
            return nanos * 1e-9

        few, many = (
            list(zip(*side, strict=True))
            for side in in_turns(7, lambda: times(200), lambda: times(2000))
        )
        bare, call, pin, mapped, unmapped = few
        floor = "bare vsock round trip"
        row("Call in a VM", call + many[1], floor, bare + many[0], "us", 1.3)
        row("Pin of a page in a VM, which is 2 calls", pin, floor, bare, "us")
        row("Mapping in a VM, which is 4 calls", [each / 200 for each in mapped], floor, bare, "us")
        row("2,000 mappings in a VM", many[3], "200", mapped, "ms", 12)
        row("Unmapping them", many[4], "200", unmapped, "ms", 12)
        whole, tenth = in_turns(3, lambda: scatter(4096), lambda: scatter(410))
        row("Pin of 4 GiB of scattered pages in a VM", whole, "410 MiB", tenth, "s", 12)
