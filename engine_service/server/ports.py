"""Taking ports, with a clear word when one cannot be had."""

import ipaddress
import os
import socket

from engine_service.server.settings import StartError


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def resolve(host: str) -> str:
    """One address for `host`, so that every port is opened on the same one."""
    try:
        found = socket.getaddrinfo(host.strip("[]") or None, 0, flags=socket.AI_PASSIVE)
    except (OSError, UnicodeError):
        raise StartError(f"cannot listen on {host!r}: there is no such host") from None
    # IPv4 first: `localhost` is 127.0.0.1 to most clients.
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def listen(address: str, port: int, flag: str, share: bool = False) -> socket.socket:
    """A listening socket. Port 0 takes any that is free."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        return socket.create_server(
            (address, port),
            family=family,
            backlog=2048,
            reuse_port=share,
            dualstack_ipv6=address == "::",
        )
    except OSError as error:
        why = os.strerror(error.errno or 0).lower()
        raise StartError(f"cannot listen on {authority(address, port)} ({flag}): {why}") from None


def free_port(address: str, port: int, flag: str) -> int:
    """Check that nobody has the port. A shared one would hide another server."""
    with listen(address, port, flag) as probe:
        return int(probe.getsockname()[1])
