"""Listening."""

import gc
import signal
import socket
import sys
import threading
from collections.abc import Callable
from types import FrameType

import uvicorn
from starlette.types import ASGIApp
from threadpoolctl import threadpool_limits

from grounding._errors import InputError

_GRACE_S = 3  # for requests under way when the server is told to end
# Python's 5 ms would be paid several times for each frame while a lesson is being learned.
_SWITCH_INTERVAL_S = 0.0003


def listen(host: str, port: int) -> socket.socket:
    """Take the port, or any free one for 0."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {error.strerror}; try another --port"
        ) from error
    # Headers and body are two writes, and the second would wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    """Serves until Ctrl-C, or until `should_exit` is set."""

    def __init__(self, app: ASGIApp, listener: socket.socket, halt: Callable[[], None]) -> None:
        config = uvicorn.Config(
            app,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_GRACE_S,
        )
        super().__init__(config)
        self._listener, self._halt = listener, halt
        host, port = listener.getsockname()[:2]
        host = socket.gethostname() if host in ("0.0.0.0", "::") else host
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def serve_forever(self) -> None:
        self._heed_hang_up()
        interval = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_INTERVAL_S)
        gc.freeze()  # a collection that walked through all that is loaded would take 100 ms
        try:
            # Idle BLAS threads spin, on the core that perception needs.
            with threadpool_limits(1, "blas"):
                self.run([self._listener])
        finally:
            gc.unfreeze()
            sys.setswitchinterval(interval)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """The robot stops at once. The signal is not raised again, so that devices get closed."""
        self._halt()
        self.force_exit = self.should_exit
        self.should_exit = True

    def _heed_hang_up(self) -> None:
        """A lost SSH connection ends the session as Ctrl-C does, unless it runs under `nohup`."""
        if (
            sys.platform != "win32"
            and threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL
        ):
            signal.signal(signal.SIGHUP, self.handle_exit)
