"""Throw-away TLS certificates."""

import subprocess
from pathlib import Path


def make_certificate(folder: Path, names: str) -> tuple[Path, Path]:
    """A self-signed certificate for `names` (such as `IP:127.0.0.1`), and its key."""
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = ["openssl", "req", "-x509", "-nodes", "-days", "1", "-subj", "/CN=test"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    command += ["-addext", f"subjectAltName={names}", "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key
