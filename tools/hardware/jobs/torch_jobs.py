"""Jobs that use PyTorch as people do. Each prints the same wherever it works.

Usage: torch_jobs.py JOB [ARGUMENT].
"""

from __future__ import annotations

import faulthandler
import importlib
import importlib.util
import json
import os
import sys
import tempfile
import time
from typing import Any

from cuda_steps import check  # type: ignore[import-not-found]

if sys.argv[1:2] == ["expandable"]:
    os.environ["PYTORCH_CUDA_ALLOC_CONF"] = "expandable_segments:True"
torch = importlib.import_module("torch")

MIB = 1 << 20


def close(there: Any, here: Any) -> bool:
    return float((there.cpu().double() - here).norm() / here.norm()) < 1e-2


def allocate(mib: int) -> Any:
    return torch.full([mib * MIB], 7, dtype=torch.uint8, device="cuda")


def cublas() -> None:
    a, b = torch.randn(2, 512, 512)
    for kind in torch.float32, torch.float16:
        product = a.to("cuda", kind) @ b.to("cuda", kind)
        check(f"a product in {kind}", close(product, a.double() @ b.double()))


def cudnn() -> None:
    images, weights = torch.randn(8, 16, 32, 32), torch.randn(32, 16, 3, 3)
    check("cuDNN is in use", torch.backends.cudnn.is_acceptable(images.cuda()))
    convolve = torch.nn.functional.conv2d
    expected = convolve(images.double(), weights.double())
    check("a convolution", close(convolve(images.cuda(), weights.cuda()), expected))


def graphs() -> None:
    counter, graph = torch.zeros(1024, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(10):
            counter += 1
    for _ in range(100):
        graph.replay()
    check("a graph replayed 100 times", bool((counter == 1000).all()))


def triton() -> None:
    if importlib.util.find_spec("triton") is None:
        print("skip: there is no Triton")
    else:
        importlib.import_module("triton_job")


def expandable() -> None:
    tensors = [allocate(100) for _ in range(10)]
    check("segments expand", all(s["is_expandable"] for s in torch.cuda.memory_snapshot()))
    del tensors[::2]
    torch.cuda.empty_cache()
    tensors.append(allocate(500))
    check("what is kept stays whole", all(bool((tensor == 7).all()) for tensor in tensors))


def pinned() -> None:
    for mib in 1, 256:
        sent = torch.randint(1 << 30, [mib * MIB // 8]).pin_memory()
        received = torch.empty_like(sent, pin_memory=True)
        received.copy_(sent.cuda(non_blocking=True) + 1, non_blocking=True)
        torch.cuda.synchronize()
        check(f"{mib} MiB there and back", sent.is_pinned() and torch.equal(received, sent + 1))


def add_one(tensor: Any) -> None:
    tensor += 1
    torch.cuda.synchronize()


def shared() -> None:
    tensor = torch.arange(MIB, device="cuda")
    torch.cuda.synchronize()
    other = torch.multiprocessing.get_context("spawn").Process(target=add_one, args=(tensor,))
    other.start()
    other.join()
    check("the other process ends well", other.exitcode == 0)
    check("its change shows here", torch.equal(tensor.cpu(), torch.arange(MIB) + 1))


def reduce_as(rank: int, ranks: int, meeting: str) -> None:
    faulthandler.enable()
    gpus = torch.cuda.device_count()
    os.environ["NCCL_SOCKET_IFNAME"] = "lo"
    if gpus < ranks:
        os.environ["NCCL_HOSTID"] = f"rank{rank}"  # NCCL refuses two ranks of a host on one GPU.
    torch.cuda.set_device(rank % gpus)
    torch.distributed.init_process_group("nccl", f"file://{meeting}", rank=rank, world_size=ranks)
    tensor = torch.full([MIB], rank + 1, device="cuda")
    torch.distributed.all_reduce(tensor)
    check("all_reduce", bool((tensor == ranks * (ranks + 1) // 2).all()))
    torch.distributed.destroy_process_group()


def nccl(ranks: int = 2) -> None:
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.spawn(reduce_as, (ranks, f"{folder}/meeting"), nprocs=ranks)


def nccl_alone() -> None:
    nccl(1)


def dataloader() -> None:
    total = torch.zeros([], dtype=torch.int64, device="cuda")
    rows = torch.arange(MIB).view(256, -1)
    loader = torch.utils.data.DataLoader(
        rows, batch_size=16, num_workers=2, pin_memory=True, multiprocessing_context="fork"
    )
    for _ in range(2):
        for batch in loader:
            total += batch.cuda(non_blocking=True).sum()
    check("two epochs", int(total) == 2 * int(rows.sum()))


def past_quota(quota_mib: str) -> None:
    mib = int(quota_mib)
    check("the GPU is as large as the quota", torch.cuda.mem_get_info()[1] == mib * MIB)
    kept = allocate(mib // 2)
    try:
        allocate(mib // 2)
        check("an allocation past the quota fails", False)
    except torch.cuda.OutOfMemoryError:
        check("an allocation past the quota fails", True)
    del kept
    torch.cuda.empty_cache()
    check("freed memory can be had again", int(allocate(mib // 2)[-1]) == 7)


def hold(quota_mib: str) -> None:
    past_quota(quota_mib)
    kept = allocate(int(quota_mib) // 2)
    print(f"holding {len(kept)} bytes", flush=True)
    time.sleep(3600)


def grind(kernels: str, tenant: str) -> None:
    """Keeps the GPU busy, and prints the millisecond at which each batch ends."""
    size, count = (8192, 1) if kernels == "long" else (1024, 200)
    left, right, product = torch.randn(3, size, size, device="cuda")

    def launch() -> None:
        for _ in range(count):
            torch.mm(left, right, out=product)

    launch()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    if kernels == "graphs":
        with torch.cuda.graph(graph):
            launch()
    print(f"grinding as {tenant}", flush=True)
    queued = []
    while True:
        graph.replay() if kernels == "graphs" else launch()
        queued.append(torch.cuda.current_stream().record_event())
        if len(queued) == 3:
            queued.pop(0).synchronize()
            print(time.monotonic() * 1000, flush=True)


def start() -> None:
    imported = time.time()
    int(torch.ones(1, device="cuda"))
    print(json.dumps([imported, time.time()]))


if __name__ == "__main__":
    globals()[sys.argv[1].replace("-", "_")](*sys.argv[2:])
