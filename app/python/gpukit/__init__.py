"""Reads NVIDIA, AMD and Intel GPUs, picks free ones, and measures what code costs.

Each function takes `gpu` (an index, id or UUID, or several), `root` (a folder with the machine's
sys and proc) and `demo` (made-up GPUs), as the command does. All are thread-safe.
"""

from __future__ import annotations

import ctypes
import json
import operator
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Union, cast

from . import _native
from ._native import Error, TooFewGpus
from .types import Cost, Snapshot

__all__ = ["Error", "Measurement", "TooFewGpus", "close", "measure", "pick", "snapshot"]

_Names = Union[int, str, Iterable[Union[int, str]], None]
_Root = Union[str, "os.PathLike[str]", None]


def _joined(what: str, names: _Names) -> str:
    if names is None:
        return ""
    text = str(names) if isinstance(names, (int, str)) else ",".join(map(str, names))
    if not text.strip(", "):
        raise ValueError(f"{what} is empty; None stands for all")
    return text


def _where(gpu: _Names, root: _Root, demo: bool) -> tuple[str, str, bool]:
    return _joined("gpu", gpu), "" if root is None else os.fspath(root), demo


def snapshot(
    *,
    fields: str | Iterable[str] | None = None,
    gpu: _Names = None,
    root: _Root = None,
    demo: bool = False,
) -> Snapshot:
    """What `gpukit --format json` prints. A rate is the mean since this module's last sample."""
    text = _native.call("gpukit_snapshot", *_where(gpu, root, demo), _joined("fields", fields))
    return cast(Snapshot, json.loads(text))


def pick(
    n: int = 1,
    *,
    free: float | str | None = None,
    vendor: str | None = None,
    gpu: _Names = None,
    root: _Root = None,
    demo: bool = False,
) -> list[str]:
    """The UUIDs of `n` free, healthy GPUs, or TooFewGpus. `free` is in bytes, or as "8GiB"."""
    if not 1 <= operator.index(n) < 1 << 31:
        raise ValueError("n must be at least 1, and below 2**31")
    size = "" if free is None else free if isinstance(free, str) else str(int(free))
    return _native.call("gpukit_pick", *_where(gpu, root, demo), n, size, vendor or "").split(",")


class Measurement:
    """What `measure` yields. As a string, it is the table that `gpukit measure` prints."""

    def __init__(self) -> None:
        self._table = "measuring"
        self._cost: Cost | None = None

    @property
    def cost(self) -> Cost:
        """What `gpukit measure --format json` prints. There once the block has ended."""
        if self._cost is None:
            raise Error("the cost is known only after the `with` block")
        return self._cost

    def __str__(self) -> str:
        return self._table


@contextmanager
def measure(
    *, interval: float = 0.1, gpu: _Names = None, root: _Root = None, demo: bool = False
) -> Iterator[Measurement]:
    """Measures a `with` block, also one that raises, sampling every `interval` seconds.

    The program's own processes are this one and its descendants. Work that is still queued on a
    GPU when the block ends is not counted, so synchronize first.
    """
    interval = float(interval)
    handle, pid, measurement = ctypes.c_void_p(), os.getpid(), Measurement()
    try:
        _native.call("gpukit_start", *_where(gpu, root, demo), interval, ctypes.byref(handle))
        yield measurement
    finally:
        # The child of a fork does not have the thread that samples.
        if handle and os.getpid() == pid:
            table, text = _native.call("gpukit_stop", handle).split("\f")
            measurement._table, measurement._cost = table.rstrip("\n"), json.loads(text)


def close() -> None:
    """Lets go of the drivers, which otherwise stay open between calls. A later call opens them."""
    _native.library.gpukit_close()
