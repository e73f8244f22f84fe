"""Calls libgpukit.so; app/python/exports.cc is the other side."""

import ctypes
import os

# Values of absl::StatusCode.
_INVALID_ARGUMENT = 3
_NOT_FOUND = 5


class Error(Exception):
    """gpukit could not do what was asked. A wrong argument is a ValueError instead."""


class TooFewGpus(Error):
    """The message says why each GPU was passed over."""


library = ctypes.CDLL(os.path.join(os.path.dirname(os.path.abspath(__file__)), "libgpukit.so"))

_text = ctypes.c_char_p
_out = ctypes.POINTER(ctypes.c_void_p)
_where = (_text, _text, ctypes.c_bool)
library.gpukit_snapshot.argtypes = (*_where, _text, _out)
library.gpukit_pick.argtypes = (*_where, ctypes.c_int64, _text, _text, _out)
library.gpukit_start.argtypes = (*_where, ctypes.c_double, _out, _out)
library.gpukit_stop.argtypes = (ctypes.c_void_p, _out)
library.gpukit_free.argtypes = (ctypes.c_void_p,)
library.gpukit_free.restype = library.gpukit_close.restype = None


def call(function: str, *arguments: object) -> str:
    if any(isinstance(each, str) and "\0" in each for each in arguments):
        raise ValueError("embedded null character")
    out = ctypes.c_void_p()
    encoded = (os.fsencode(each) if isinstance(each, str) else each for each in arguments)
    code = getattr(library, function)(*encoded, ctypes.byref(out))
    if not out:
        raise MemoryError
    try:
        text = ctypes.string_at(out).decode(errors="replace")
    finally:
        library.gpukit_free(out)
    if code == 0:
        return text
    if code == _INVALID_ARGUMENT:
        raise ValueError(text.removeprefix("--"))  # Messages spell an argument as a flag.
    raise (TooFewGpus if code == _NOT_FOUND and function == "gpukit_pick" else Error)(text)
