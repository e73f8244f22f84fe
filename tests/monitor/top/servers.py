"""Hosts on the loopback interface."""

import contextlib
import re
import socket
import socketserver
import subprocess
import threading

from tests.support.gpukit import BINARY, PATIENT

OK = b"HTTP/1.1 200 OK\r\n\r\n"


@contextlib.contextmanager
def serve(*flags):
    command = [BINARY, "serve", "--demo", *PATIENT, "--listen", "127.0.0.1:0", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            server.terminate()


@contextlib.contextmanager
def fake(reply):
    """Sends each client the pieces that `reply(request_line)` yields."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            with contextlib.suppress(OSError):
                request = self.rfile.readline()
                while self.rfile.readline().strip():
                    pass
                for piece in reply(request):
                    self.wfile.write(piece)

    class Server(socketserver.ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = 1024

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def port(listening):
    """One that refuses connections, or takes them and never answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen(100)
        yield f"127.0.0.1:{held.getsockname()[1]}"
