"""`gpukit serve` with gzip, a token and TLS, and what its slow readers cost."""

import contextlib
import gzip
import http.client
import json
import re
import socket
import ssl
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support import gpukit
from tests.support.certificates import make_certificate
from tests.support.peers import wait_for
from tests.support.prometheus import parse, scraper, serve, value
from tests.support.tree import Tree, drm_client

TOKEN = "s3cret-token"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
MIB = 1 << 20


@pytest.fixture
def token(tmp_path):
    (tmp_path / "token").write_text(f"\ufeff{TOKEN}\r\n")
    return tmp_path / "token"


def fetch(connection, path, headers):
    with contextlib.closing(connection):
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response, response.read()


def plain(server):
    return http.client.HTTPConnection(*server.address, timeout=60)


def test_gzip_is_one_stream_with_each_replys_own_counters():
    with serve("--demo", "--max-age", "1h") as server:
        for count in (1, 2):
            response, body = fetch(plain(server), "/metrics", {"Accept-Encoding": "br, gzip"})
            assert response.getheader("Content-Encoding") == "gzip"
            stream = zlib.decompressobj(wbits=31)
            text = stream.decompress(body).decode()
            assert (stream.eof, stream.unused_data) == (True, b"")
            assert len(body) < len(text) / 4
            assert value(parse(text), "gpukit_exporter_requests_total") == count
        assert server.get("/metrics").text.startswith(text[: text.index("# HELP gpukit_exporter")])
        _, body = fetch(plain(server), "/snapshot", {"Accept-Encoding": "gzip"})
        assert gzip.decompress(body).decode() == server.get("/snapshot").text
        for headers in [
            {"Accept-Encoding": "gzip;q=0"},
            {"Accept-Encoding": "br"},
            {"Range": "bytes=5-9"},
        ]:
            assert len(json.loads(server.get("/snapshot", headers=headers).text)["gpus"]) == 4


def test_only_the_token_opens_all_but_healthz(token):
    wrong = ["", "Bearer ", f"Bearer {TOKEN}x", f"Bearer {TOKEN[:-1]}x", f"Basic  {TOKEN}", TOKEN]
    with serve("--demo", "--token-file", token) as server:
        for path in ("/metrics", "/snapshot", "/", "/healthz/../snapshot"):
            response = server.get(path)
            assert (response.status, response.getheader("WWW-Authenticate")) == (401, "Bearer")
        for header in wrong:
            assert server.get("/metrics", headers={"Authorization": header}).status == 401
        assert server.get("/healthz").text == "ok\n"
        page = parse(server.get("/metrics", headers={"Authorization": f"bearer {TOKEN}"}).text)
        assert TOKEN not in server.log.read_text()
    assert value(page, "gpukit_exporter_refusals_total", reason="unauthorized") == 4 + len(wrong)


@pytest.mark.parametrize("kind", ["ec", "rsa"])
@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_tls_serves_many_at_once_beside_clients_that_do_not_speak_it(tmp_path, kind, version):
    ca, certificate, key = make_certificate(tmp_path, kind)
    context = ssl.create_default_context(cafile=ca)
    context.minimum_version = context.maximum_version = version

    def count(_):
        connection = http.client.HTTPSConnection(*server.address, timeout=60, context=context)
        return value(parse(fetch(connection, "/metrics", {})[1].decode()), "gpukit_gpus")

    with (
        serve("--demo", "--tls-cert", certificate, "--tls-key", key) as server,
        socket.create_connection(server.address),
        ThreadPoolExecutor(3) as pool,
    ):
        with pytest.raises((ConnectionError, http.client.BadStatusLine)):
            server.get("/metrics")
        assert list(pool.map(count, range(6))) == [4] * 6


def test_prometheus_scrapes_with_tls_and_the_token(tmp_path, token):
    ca, certificate, key = make_certificate(tmp_path)
    job = {
        "scheme": "https",
        "tls_config": {"ca_file": str(ca)},
        "authorization": {"credentials": TOKEN},
    }
    with (
        serve(
            "--demo", "--tls-cert", certificate, "--tls-key", key, "--token-file", token
        ) as server,
        scraper(tmp_path, server, **job) as prometheus,
    ):
        assert wait_for(lambda: prometheus.query("gpukit_gpus")) == [4]


def test_wrong_files_are_named(tmp_path, token):
    ca, certificate, key = make_certificate(tmp_path)
    (tmp_path / "empty").touch()
    for flags, said in [
        (("--tls-cert", certificate), "give both"),
        (("--tls-key", key), "give both"),
        (
            ("--tls-cert", certificate, "--tls-key", "nowhere"),
            "cannot read 'nowhere': No such file",
        ),
        (("--tls-cert", ca, "--tls-key", key), "are not a PEM certificate and its"),
        (("--tls-cert", token, "--tls-key", key), "are not a PEM certificate and its"),
        (("--token-file", "nowhere"), "cannot read 'nowhere': No such file"),
        (("--token-file", tmp_path), "Is a directory"),
        (("--token-file", tmp_path / "empty"), "must hold one word"),
        (("--token-file", key), "must hold one word"),
        (("--token-file", "/dev/zero"), "must hold one word"),
    ]:
        command = ("serve", "--demo", "--listen", "127.0.0.1:0", *flags)
        assert said in gpukit.run(*command, status=2).stderr


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """The flags for a /snapshot of about 10 MiB, which no socket's buffer takes."""
    tree = Tree(tmp_path_factory.mktemp("large"))
    tree.add_amd()
    for pid in range(100, 300):
        files = {"cmdline": b"\1" * 4096, "cgroup": "0::/" + "\1" * 4090}
        tree.add_process(pid, "job", {5: drm_client(pid, memory_vram="1 KiB")}, files=files)
    return "--root", tree.root, "--command-lines"


@contextlib.contextmanager
def stalled_reader(server):
    connection = plain(server)
    with contextlib.closing(connection):
        connection.sock = socket.socket()
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        connection.sock.connect(server.address)
        connection.request("GET", "/snapshot")
        yield connection.getresponse()


def peak_bytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) << 10


def test_slow_readers_share_one_copy(large):
    with serve(*large, "--max-age", "1h") as server, contextlib.ExitStack() as stack:
        page = server.get("/snapshot").text
        assert len(page) > 9 * MIB
        before = peak_bytes(server)
        readers = [stack.enter_context(stalled_reader(server)) for _ in range(60)]
        assert readers[-1].read().decode() == page
        assert gpukit.SANITIZED or peak_bytes(server) - before < 3 * len(page)


def test_readers_of_old_samples_are_cut_off_before_they_add_up(large):
    with serve(*large, "--max-age", "0") as server, contextlib.ExitStack() as stack:
        readers = []
        for _ in range(6):
            readers.append([stack.enter_context(stalled_reader(server)), b""])
            for reader in readers:  # None is closed merely for accepting no data.
                reader[1] += reader[0].read(MIB // 2)
        (oldest, _), *_, (previous, start), _ = readers
        assert len(json.loads(start + previous.read())["gpus"][0]["processes"]) == 200
        with pytest.raises(http.client.IncompleteRead):
            oldest.read()
