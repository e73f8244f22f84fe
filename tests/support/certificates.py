"""Certificates from the OpenSSL that comes with the tests' Python."""

import subprocess
import sys
from pathlib import Path

KEYS = {"ec": ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"], "rsa": ["rsa:2048"]}


def make_certificate(folder, kind="ec", name="IP:127.0.0.1"):
    """Returns the files of a new authority, and of a server's certificate and key."""
    folder.mkdir(exist_ok=True)
    new = [Path(sys.prefix, "bin/openssl"), "req", "-x509", "-noenc", "-newkey", *KEYS[kind]]
    authority = ["-subj", "/CN=Test CA", "-keyout", "ca.key", "-out", "ca.pem"]
    authority += ["-addext", "keyUsage=keyCertSign"]
    server = ["-subj", "/CN=server", "-keyout", "server.key", "-out", "server.pem"]
    server += ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", f"subjectAltName={name}"]
    server += ["-addext", "basicConstraints=CA:FALSE"]
    for arguments in (authority, server):
        subprocess.run([*new, *arguments], cwd=folder, check=True, capture_output=True)
    return folder / "ca.pem", folder / "server.pem", folder / "server.key"
