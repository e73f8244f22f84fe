"""`gpukit serve` as an HTTP server, with good clients and bad."""

import contextlib
import http.client
import json
import os
import select
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import gpukit
from tests.support.hung_driver import HUNG_DRIVER, hanging
from tests.support.peers import wait_for
from tests.support.prometheus import serve, value
from tests.support.tree import Tree

CONNECTIONS = 64
SCRAPE = b"GET /metrics HTTP/1.1\r\n\r\n"


@pytest.fixture(scope="module")
def server():
    with serve("--demo") as server:
        yield server


def connect(server, data=b""):
    client = socket.create_connection(server.address, timeout=60)
    client.sendall(data)
    return client


def read_to_end(client):
    received = b""
    with client, contextlib.suppress(ConnectionResetError):
        while part := client.recv(65536):
            received += part
    return received


def status(client):
    """Of the only response, after which the server must close."""
    response = read_to_end(client)
    assert response.count(b"HTTP/1.1 ") == 1, response
    return int(response.split()[1])


def refusals(server, reason):
    return value(server.scrape(), "gpukit_exporter_refusals_total", reason=reason)


def test_routes(server):
    assert server.get("/healthz").text == "ok\n"
    assert "/metrics" in server.get("/").text
    assert server.get("/metric").status == 404
    assert server.get("/metrics?x=1").status == 200
    snapshot = server.get("/snapshot")
    assert snapshot.getheader("Content-Type") == "application/json"
    assert json.loads(snapshot.text)["gpus"][0]["processes"][0]["name"] == "python3"
    head = server.get("/metrics", method="HEAD")
    assert (head.status, head.text) == (200, "")
    assert server.get("/healthz", headers={"Range": "bytes=0-0"}).text == "ok\n"


def test_connection_serves_many_requests(server):
    connection = http.client.HTTPConnection(*server.address, timeout=60)
    ports = set()
    for _ in range(200):
        connection.request("GET", "/healthz")
        assert connection.getresponse().read() == b"ok\n"
        ports.add(connection.sock.getsockname()[1])
    connection.close()
    assert len(ports) == 1
    both = read_to_end(connect(server, SCRAPE + b"GET /healthz HTTP/1.0\r\n\r\n"))
    assert both.count(b"HTTP/1.1 200") == 2


# None of the oversized requests is ever finished, so waiting for the rest would give 408.
BAD_REQUESTS = {
    "endless line": (b"GET /" + b"a" * 20000, 414, "too_large"),
    "long line": (b"GET /" + b"a" * 9000 + b" HTTP/1.1\r\n\r\n", 414, "too_large"),
    "endless header": (b"GET / HTTP/1.1\r\nA: " + b"a" * 20000, 431, "too_large"),
    "endless headers": (b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 4000, 431, "too_large"),
    "body": (b"GET / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n", 413, "too_large"),
    "chunks": (b"GET / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n", 413, "too_large"),
    "request as body": (b"GET / HTTP/1.1\r\nContent-Length: 25\r\n\r\n" + SCRAPE, 413, "too_large"),
    "upload": (b"PUT / HTTP/1.1\r\nExpect: 100-continue\r\n\r\n", 405, "invalid"),
    "bare line feeds": (b"GET / HTTP/1.1\n\n", 400, "invalid"),
    "noise": (bytes(range(256)) + b"\r\n\r\n", 400, "invalid"),
    "silence": (b"", 408, "slow"),
}  # fmt: skip


@pytest.mark.parametrize("name", BAD_REQUESTS)
def test_bad_request_is_refused_and_counted(server, name):
    request, expected, reason = BAD_REQUESTS[name]
    before = refusals(server, reason)
    assert status(connect(server, request)) == expected
    assert refusals(server, reason) == before + 1


def test_trickle_does_not_renew_the_deadline(server):
    client = connect(server, b"GET /metrics HTTP/1.1\r\nA: ")
    for _ in range(300):
        if select.select([client], [], [], 0.1)[0]:
            break
        client.send(b"a")
    else:
        pytest.fail("the server let the request go on")
    assert status(client) == 408


def test_endless_upload_is_cut_off(server):
    client = connect(server, b"POST /metrics HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n")
    deadline = time.monotonic() + 30
    with client, pytest.raises(ConnectionError):
        while time.monotonic() < deadline:
            client.sendall(bytes(65536))


def test_idle_clients_make_room_for_a_scrape():
    with serve("--demo") as server, contextlib.ExitStack() as clients:
        # After an answer, a connection may stay for 90 s: longer than the scrape would wait.
        for _ in range(3 * CONNECTIONS):
            client = clients.enter_context(connect(server, b"GET /healthz HTTP/1.1\r\n\r\n"))
            assert client.recv(12) == b"HTTP/1.1 200"
        assert refusals(server, "busy") > 2 * CONNECTIONS
        assert len(os.listdir(f"/proc/{server.process.pid}/fd")) < CONNECTIONS + 16


def test_stalled_clients_do_not_block_a_scrape():
    with serve("--demo") as server:
        stalled = [connect(server, b"GET /met") for _ in range(3 * CONNECTIONS)]
        assert value(server.scrape(), "gpukit_gpus") == 4
        statuses = [status(client) for client in stalled]
    assert 503 in statuses
    assert set(statuses) <= {408, 503}


def test_client_that_never_reads_blocks_neither_scrapes_nor_the_exit():
    with socket.socket() as client, serve("--demo") as server:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.connect(server.address)
        client.sendall(SCRAPE * 1000)

        def stuck():
            first, second = (value(server.scrape(), "gpukit_exporter_requests_total") for _ in "12")
            return 10 < first == second - 1

        wait_for(stuck)


def test_requests_past_the_limit_are_refused_while_a_driver_hangs(tmp_path):
    tree = Tree(tmp_path / "root")
    busy = tree.add_amd() / "gpu_busy_percent"
    flags = ("--root", tree.root, "--max-age", "0", "--timeout", "5m")
    with serve(*flags, env=HUNG_DRIVER) as server:
        with hanging(busy):
            request = b"GET /metrics HTTP/1.0\r\n\r\n"
            waiting = [connect(server, request) for _ in range(CONNECTIONS - 1)]
            assert server.get("/healthz").status == 200
            waiting += [connect(server, request) for _ in range(9)]
            wait_for(lambda: len(select.select(waiting, [], [], 0)[0]) >= 8)
        statuses = sorted(status(client) for client in waiting)
    assert statuses == [200] * CONNECTIONS + [503] * 8


def test_concurrent_scrapes_all_get_whole_pages():
    with serve("--demo", "--max-age", "0") as server, ThreadPoolExecutor(16) as pool:
        counts = pool.map(lambda _: value(server.scrape(), "gpukit_gpus"), range(100))
        assert list(counts) == [4] * 100


def test_port_in_use_is_an_error_and_is_free_again_after_the_exit():
    with serve("--demo") as first:
        first.get("/healthz", headers={"Connection": "close"})
        port = first.address[1]
        for host in ("127.0.0.1", "localhost"):
            said = gpukit.run("serve", "--demo", "--listen", f"{host}:{port}", status=1).stderr
            assert said == f"gpukit: cannot listen on 127.0.0.1:{port}: Address already in use\n"
    with serve("--demo", listen=f"127.0.0.1:{port}") as second:
        assert second.get("/healthz").status == 200


def test_default_is_loopback():
    command = [gpukit.BINARY, "serve", "--demo"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        said = process.stderr.readline()
        process.terminate()
    assert "127.0.0.1:9835" in said  # Also if something else has the port.


def test_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with serve("--demo", listen="[::1]:0") as server:
        assert server.address[0] == "::1"
        assert server.get("/healthz").status == 200


@pytest.mark.parametrize(
    "flags, said",
    [
        (("--listen", "9835"), "is not HOST:PORT"),
        (("--listen", "::1:9835"), "is not HOST:PORT"),
        (("--listen", "http://127.0.0.1:9835"), "is not HOST:PORT"),
        (("--listen", "127.0.0.1:65536"), "has no port"),
        (("--listen", "127.0.0.1:"), "has no port"),
        (("--max-age", "soon"), "is not a duration"),
        (("--listen", "127.0.0.1:0", "--gpu", "9"), "no GPU has"),
    ],
)
def test_wrong_usage(flags, said):
    assert said in gpukit.run("serve", "--demo", *gpukit.PATIENT, *flags, status=2).stderr
