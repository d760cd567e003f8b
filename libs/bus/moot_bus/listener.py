"""The gateway's socket. Whoever starts the gateway holds it, so that clients wait out a restart instead of failing."""

import errno
import socket

from moot_bus.errors import MootError

DEFAULT_PORT = 8000


def listen(host: str, port: int | None, flag: str = "--port") -> socket.socket:
    """With no port, the default one, or any if that is taken."""
    wanted = DEFAULT_PORT if port is None else port
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host.strip("[]"), wanted), family=family, backlog=4096)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE and port is None:
            return listen(host, 0)
        if code == errno.EADDRINUSE:
            raise MootError(f"port {port} is already in use: stop what uses it, or pass another {flag}") from error
        if code == errno.EACCES:
            raise MootError(f"you may not listen on port {wanted}: pass a {flag} above 1023") from error
        raise MootError(f"cannot listen on {host}: pass an address of this machine as --host") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
