"""A Triton kernel, compiled anew in each run. Its language has no type annotations."""

import importlib
import os
import tempfile

from cuda_steps import check  # type: ignore[import-not-found]

cache = tempfile.TemporaryDirectory()
os.environ["TRITON_CACHE_DIR"] = cache.name
torch = importlib.import_module("torch")
triton = importlib.import_module("triton")
tl = importlib.import_module("triton.language")


@triton.jit
def double(source, target):  # type: ignore[no-untyped-def]
    at = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    tl.store(target + at, 2 * tl.load(source + at))


numbers = torch.arange(1 << 20, device="cuda")
doubled = torch.full_like(numbers, -1)
double[(1024,)](numbers, doubled)
check("a Triton kernel", torch.equal(doubled.cpu(), 2 * torch.arange(1 << 20)))
