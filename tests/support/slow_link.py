"""A slow link to a server on loopback: `with SlowLink(server.port, 50_000, 10) as link: link.address`."""

import socket
import threading
import time
from contextlib import suppress

_PIECE = 4096


class SlowLink:
    """For so many `seconds`, responses pass at `rate` bytes a second. `connections` counts those accepted.

    As a `proxy` it expects HTTP's CONNECT, and lists the targets in `asked`, but still leads only to `port`.
    """

    def __init__(self, port, rate=1, seconds=0, proxy=False):
        self._until, self._proxy, self.asked = time.monotonic() + seconds, proxy, []
        self._port, self._rate, self._sockets = port, rate, []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.connections = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for each in (self._listener, *self._sockets):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if self._proxy:
                    self.asked.append(near.recv(_PIECE).split()[1].decode())
                    near.sendall(b"HTTP/1.0 200 OK\r\n\r\n")
                far = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [near, far]
                self.connections += 1
                for route in ((near, far, float("inf")), (far, near, self._rate)):
                    threading.Thread(target=self._copy, args=route, daemon=True).start()

    def _copy(self, source, sink, rate):
        with suppress(OSError):
            while piece := source.recv(_PIECE):
                sink.sendall(piece)
                if time.monotonic() < self._until:
                    time.sleep(len(piece) / rate)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
