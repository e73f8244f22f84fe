"""//platform/grpc against gRPC's own client and server."""

import os
import socket
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import pytest

from tests.support import grpc_peer
from tests.support.grpc_peer import field, grpc

PEER = "tests/grpc/peer"
Code = grpc.StatusCode
AWKWARD = " 100% né\n\x1b "


@pytest.fixture
def path():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # A socket's path must be short.
        yield Path(folder) / "socket"


@pytest.fixture
def server(path):
    pipe = subprocess.PIPE
    with subprocess.Popen([PEER, "serve", path], stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdout.readline() == "ready\n"
        yield process
        process.stdin.close()
        assert process.wait(60) == 0


def connect(path, *options):
    return grpc.insecure_channel(f"unix:{path}", [*grpc_peer.UNLIMITED, *options])


@pytest.fixture
def channel(server, path):
    with connect(path) as opened:
        yield opened


def refusal(channel, method, request, **options):
    with pytest.raises(grpc.RpcError) as error:
        channel.unary_unary(method)(request, timeout=60, **options)
    return error.value.code(), error.value.details()


def call(path, method, text=b"", milliseconds=60_000):
    command = [PEER, "call", path, method, str(milliseconds)]
    result = subprocess.run(command, input=text, capture_output=True)
    return result.returncode, result.stdout, result.stderr.decode()


@pytest.mark.parametrize("size", [0, 1, 70_000, 3 << 20])
def test_the_server_echoes(channel, size):
    note = field(1, os.urandom(size)) if size else b""
    assert channel.unary_unary("/t.T/Echo")(note, timeout=60) == note


def test_the_server_refuses_with_a_status_and_carries_on(channel):
    assert refusal(channel, "/t.T/Fail", field(1, AWKWARD)) == (Code.NOT_FOUND, AWKWARD)
    assert refusal(channel, "/t.T/None", b"") == (Code.UNIMPLEMENTED, "no method is /t.T/None")
    assert refusal(channel, "/t.T/Echo", b"\xff") == (Code.INTERNAL, "the request is malformed")
    assert refusal(channel, "/t.T/Echo", bytes(17 << 20))[0] == Code.RESOURCE_EXHAUSTED
    gzip = grpc.Compression.Gzip
    assert refusal(channel, "/t.T/Echo", bytes(9999), compression=gzip)[0] == Code.UNIMPLEMENTED
    assert channel.unary_unary("/t.T/Echo")(field(1, "a"), timeout=60) == field(1, "a")


def test_the_authority_may_be_a_path(server, path):
    with connect(path, ("grpc.default_authority", str(path))) as channel:
        assert channel.unary_unary("/t.T/Echo")(b"", timeout=60) == b""


def test_a_finished_stream_delivers_all_in_order(channel):
    assert list(channel.unary_stream("/t.T/Spell")(field(1, "abc"))) == [b"a", b"b", b"c"]


def test_an_open_stream_holds_up_no_call_and_learns_of_cancellation(server, channel):
    stream = channel.unary_stream("/t.T/Watch")(field(1, "tick"))
    assert [next(stream) for _ in range(5)] == [b"tick"] * 5
    calls = [channel.unary_unary("/t.T/Echo").future(field(1, str(n))) for n in range(200)]
    assert [each.result(60) for each in calls] == [field(1, str(n)) for n in range(200)]
    stream.cancel()
    assert server.stdout.readline() == "ended\n"


def test_a_stream_ends_when_its_client_goes(server, channel):
    stream = channel.unary_stream("/t.T/Watch")(field(1, "tick"))
    next(stream)
    channel.close()
    assert server.stdout.readline() == "ended\n"


def test_a_client_that_stops_reading_loses_its_stream(server, channel):
    stream = channel.unary_stream("/t.T/Watch")(field(1, bytes(1 << 20)))
    assert server.stdout.readline() == "ended\n"
    with pytest.raises(grpc.RpcError) as error:
        list(stream)
    assert error.value.code() == Code.RESOURCE_EXHAUSTED


def test_stopping_ends_streams_and_removes_the_socket(server, channel, path):
    stream = channel.unary_stream("/t.T/Watch")(field(1, "tick"))
    next(stream)
    server.stdin.close()
    with pytest.raises(grpc.RpcError) as error:
        list(stream)
    assert (error.value.code(), server.wait(60), path.exists()) == (Code.UNAVAILABLE, 0, False)


def test_the_server_outlasts_silence_and_other_protocols(server, path):
    with socket.socket(socket.AF_UNIX) as silent, socket.socket(socket.AF_UNIX) as old:
        silent.connect(str(path))
        old.connect(str(path))
        old.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        while old.recv(100):
            pass
        assert call(path, "/t.T/Echo", b"a") == (0, b"a", "")


def test_the_client_gets_replies_and_statuses(path):
    with grpc_peer.serve(
        path,
        "t.T",
        Echo=lambda request, _: request,
        Fail=lambda _, context: context.abort(Code.PERMISSION_DENIED, AWKWARD),
        Left=lambda _, context: field(1, str(context.time_remaining())),
        Huge=lambda *_: bytes(17 << 20),
        Junk=lambda *_: b"\xff",
    ):
        for text in [b"", b"a", os.urandom(3 << 20)]:
            assert call(path, "/t.T/Echo", text) == (0, text, "")
        assert call(path, "/t.T/Fail") == (7, b"", AWKWARD)
        assert call(path, "/t.T/None")[0] == 12
        assert call(path, "/t.T/Huge")[0] == 8
        assert call(path, "/t.T/Junk") == (13, b"", "the reply is malformed")
        assert 10 < float(call(path, "/t.T/Left")[1]) < 62


def test_the_client_keeps_its_deadline(path):
    with socket.socket(socket.AF_UNIX) as silent:
        silent.bind(str(path))
        silent.listen()
        began = time.monotonic()
        assert call(path, "/t.T/Echo", milliseconds=200)[0] == 4
        assert 0.2 <= time.monotonic() - began < 20


def test_the_client_says_what_is_wrong_with_a_socket(path):
    assert call(path, "/t.T/Echo")[::2] == (
        14,
        f"cannot connect to {path}: No such file or directory",
    )
    with socket.socket(socket.AF_UNIX) as other:
        other.bind(str(path))
        other.listen()
        threading.Thread(target=lambda: other.accept()[0].close()).start()
        assert call(path, "/t.T/Echo")[::2] == (14, f"{path} hung up, or does not speak gRPC")
