"""gRPC's own library on Unix sockets. A test that uses it needs `@grpcio//:ROOT` as data."""

import contextlib
import importlib
import sys
from concurrent import futures

from tests.support.peers import unpacked

sys.path.append(str(unpacked("grpcio")))
grpc = importlib.import_module("grpc")

UNLIMITED = [("grpc.max_receive_message_length", -1), ("grpc.max_send_message_length", -1)]


def field(number, value):
    """A protobuf field of text, bytes or a message."""
    value = value.encode() if isinstance(value, str) else value
    size, prefix = len(value), [number << 3 | 2]
    while size > 127:
        prefix.append(size & 127 | 128)
        size >>= 7
    return bytes([*prefix, size]) + value


@contextlib.contextmanager
def serve(path, service, **methods):
    """Each method is unary, takes (request, context), and deals in serialized messages."""
    handlers = {name: grpc.unary_unary_rpc_method_handler(run) for name, run in methods.items()}
    generic = grpc.method_handlers_generic_handler(service, handlers)
    server = grpc.server(futures.ThreadPoolExecutor(4), [generic], options=UNLIMITED)
    server.add_insecure_port(f"unix:{path}")
    server.start()
    try:
        yield
    finally:
        server.stop(0).wait()
