"""`gpukit top --host`, against `gpukit serve` and against servers that misbehave."""

import contextlib
import gzip
import itertools
import json
import re
import time

import pytest

from tests.monitor.top.servers import OK, fake, port, serve
from tests.monitor.top.terminal import eventually
from tests.support.certificates import make_certificate
from tests.support.gpukit import run, snapshot


def drip(_):
    yield b"HTTP/1.1 200 OK\r\nX: "
    while True:
        time.sleep(0.1)
        yield b"x"


def test_hosts_that_are_down_are_marked(terminal):
    with serve() as up, port(False) as closed, port(True) as silent, fake(drip) as slow:
        terminal.resize(120, 24)
        hosts = [f"--host={host}" for host in (silent, closed, slow, f"http://{up}/metrics", up)]
        terminal.start(*hosts, "--interval", "20ms")
        terminal.shows(
            "DEMO",
            "3 hosts down",
            "4 hosts +4 GPUs",
            rf"{up}/1 Demo Radeon 24GB .* \d+% [▁-█]{{8,}} ",
            f"{up}/1 +5120 .* llama-server",
            f"{closed} DOWN: cannot connect",
            f"{silent} DOWN: no answer within 3s",
            f"{slow} DOWN: no answer within 3s",
        )
        terminal.quit()


def test_a_slow_host_holds_up_no_other(terminal):
    good = OK + json.dumps(snapshot("--demo")).encode()
    asked = []
    with (
        fake(lambda request: asked.append("slow") or drip(request)) as slow,
        fake(lambda _: asked.append("quick") or [good]) as quick,
    ):
        terminal.start("--host", slow, "--host", quick, "--interval", "10ms")
        eventually(lambda: asked.count("quick") > 4 * asked.count("slow") > 0)
        terminal.quit()


def test_a_host_that_goes_down_shows_no_old_value_and_comes_back(terminal):
    good = OK + json.dumps(snapshot("--demo", "--gpu", "0")).encode()
    replies = [good]

    def reply(request):
        yield replies[-1] if request.startswith(b"GET /proxy/snapshot ") else b""

    with fake(reply) as host:
        terminal.start("--host", f"{host}/proxy/", "--interval", "20ms").shows(r"\d+%", "python3")
        replies.append(b"HTTP/1.1 503 Busy\r\n\r\n")
        terminal.shows("Demo NVIDIA", "DOWN: HTTP status 503", without=r"\d%|GiB|python3")
        replies.append(good)
        terminal.shows(r"\d+%", "python3", without="DOWN|down")
        terminal.quit()


def test_replies_are_not_trusted(terminal):
    hostile = snapshot("--demo", "--gpu", "0")
    hostile["gpus"][0]["name"] = "\x1b]2;pwned\x07"
    cases = [
        ([OK, b"<html>"], "DOWN: not a gpukit snapshot"),
        ([OK, b'{"schema": 2}'], "DOWN: schema 2 needs a later gpukit"),
        ([b"SSH-2.0-OpenSSH\r\n"], "DOWN: the reply is cut short or not HTTP"),
        ([b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n{"], "DOWN: the reply is cut"),
        (
            [b"HTTP/1.1 302 Found\r\nLocation: /x\r\nContent-Length: 0\r\n\r\n"],
            "DOWN: HTTP status 302",
        ),
        ([b"HTTP/1.1 200 " + b"x" * 100_000], "DOWN: the reply is cut"),
        ([b"HTTP/1.1 200 OK\r\n" + b"A: b\r\n" * 10_000], "DOWN: the reply is cut"),
        (
            [b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n-2\r\n"],
            "DOWN: the reply is cut",
        ),
        (itertools.repeat(OK * 10_000), "DOWN: the reply is too large"),
        ([OK, json.dumps(hostile).encode().ljust((4 << 20) + 1)], "DOWN: the reply is too large"),
        ([OK, json.dumps(hostile).encode().ljust(4 << 20)], re.escape(r"\x1b]2;pwned\x07")),
    ]
    with contextlib.ExitStack() as stack:
        hosts = [stack.enter_context(fake(lambda _, reply=reply: reply)) for reply, _ in cases]
        terminal.resize(120, 24)
        terminal.start("--host", ",".join(hosts))
        terminal.shows(*(f"{h}(/0)? {text}" for h, (_, text) in zip(hosts, cases, strict=True)))
        assert "pwned" not in terminal.ask("pane_title")
        terminal.quit()


def test_tls_and_the_token(terminal, tmp_path):
    ca, certificate, key = make_certificate(tmp_path / "ours")
    named_ca, *named = make_certificate(tmp_path / "named", name="DNS:node1.example")
    _, *foreign = make_certificate(tmp_path / "foreign", "rsa")
    (tmp_path / "cas").write_text(ca.read_text() + named_ca.read_text())
    (tmp_path / "token").write_text("right\n")
    (tmp_path / "other").write_text("wrong\n")

    def tls(certificate, key, token="token"):
        return serve("--tls-cert", certificate, "--tls-key", key, "--token-file", tmp_path / token)

    with (
        tls(certificate, key) as good,
        tls(certificate, key, "other") as locked,
        tls(*named) as misnamed,
        tls(*foreign) as stranger,
        serve() as plain,
    ):
        terminal.resize(120, 30)
        hosts = [good, f"https://{locked}", misnamed, stranger, plain]
        flags = ("--tls-ca", tmp_path / "cas", "--token-file", tmp_path / "token")
        terminal.start("--host", ",".join(hosts), *flags).shows(
            rf"{good}/1 Demo Radeon 24GB .* \d+%",
            f"{locked} DOWN: the token is missing or wrong",
            f"{misnamed} DOWN: its certificate is for another name",
            f"{stranger} DOWN: its certificate is not trusted",
            f"{plain} DOWN: (the TLS handshake failed|no answer)",
        )
        terminal.quit()


def test_the_systems_authorities_do_not_vouch_for_a_private_one(terminal, tmp_path):
    _, certificate, key = make_certificate(tmp_path / "ours")
    with serve("--tls-cert", certificate, "--tls-key", key) as host:
        terminal.start("--host", f"https://{host}").shows("DOWN: .*(not trusted|trusted cert)")


def test_a_token_goes_to_no_other_machine_unencrypted_by_a_slip(tmp_path):
    (tmp_path / "token").write_text("a" * 32)
    flags = "--host", "node.invalid", "--token-file", tmp_path / "token"
    assert "unencrypted" in run(*flags, status=2).stderr


def test_two_files_of_hosts_add_up_and_a_gpu_must_be_on_one(tmp_path):
    reply = OK + json.dumps(snapshot("--demo")).encode()
    with fake(lambda _: [reply]) as one, fake(lambda _: [reply]) as other:
        flags = ["--format", "json"]
        for name, host in ("one", one), ("other", other):
            (tmp_path / name).write_text(host)
            flags += ["--hosts", tmp_path / name]
        assert len(run(*flags).stdout.splitlines()) == 2
        assert "no host has such a GPU" in run(*flags, "--gpu", "99", status=2).stderr


def test_gzip_is_read_and_cannot_pass_the_limit(terminal):
    good = json.dumps(snapshot("--demo", "--gpu", "0")).encode()
    head = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n"
    with (
        fake(lambda _: [head, gzip.compress(good)]) as small,
        fake(lambda _: [head, gzip.compress(good.ljust(5 << 20))]) as large,
    ):
        terminal.resize(120, 24)
        terminal.start("--host", small, "--host", large)
        terminal.shows(f"{small}/0 +Demo NVIDIA", "DOWN: the reply is too large")


def test_wrong_credentials_are_wrong_usage():
    for flags, message in [
        (("--host", "127.0.0.1", "--token-file", "nowhere"), "cannot read 'nowhere'"),
        (("--host", "127.0.0.1", "--tls-ca", "nowhere"), "cannot read 'nowhere'"),
        (("--host", "127.0.0.1", "--tls-ca", __file__), "is not a file of PEM certificates"),
        (("--demo", "--tls-ca", "nowhere"), "only with --host"),
    ]:
        assert message in run("top", *flags, status=2).stderr


def test_gpu_chooses_on_each_host(terminal):
    with serve() as host:
        terminal.start("--host", host, "--gpu", "2").shows("Demo Arc", without="Radeon|NVIDIA")
        terminal.quit()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ftp://127.0.0.1", "is neither http nor https"),
        ("127.0.0.1:0", "has no port"),
        ("127.0.0.1:65536", "has no port"),
        ("127.0.0.1:", "has no port"),
        ("::1", "is not [http[s]://]HOST"),
        (":9835", "is not [http[s]://]HOST"),
        ("user@127.0.0.1", "is not [http[s]://]HOST"),
        ("127.0.0.1/a\r\nb", "is not [http[s]://]HOST"),
    ],
    ids=range(8),
)
def test_a_wrong_address_is_wrong_usage(text, message):
    assert message in run("top", "--host", text, status=2).stderr


def test_host_goes_with_no_other_source():
    assert "goes with none" in run("top", "--host", "127.0.0.1", "--demo", status=2).stderr
