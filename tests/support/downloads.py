"""Large recordings, and clients that are slow to download them."""

import random
import socket
import wave
from contextlib import ExitStack, contextmanager

# Well past what the kernel and the server buffer for one connection.
UNBUFFERABLE_BYTES = 20_000_000


def write_noise(path, size):
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as audio:
        audio.setparams((1, 2, 8000, 0, "NONE", ""))
        audio.writeframes(random.Random(size).randbytes(size))
    return path


@contextmanager
def slow_downloads(port, path, *, token, count):
    """Each takes the first bytes and then no more."""
    request = f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n"
    with ExitStack() as stack:
        for _ in range(count):
            download = stack.enter_context(socket.socket())
            download.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            download.settimeout(60)
            download.connect(("127.0.0.1", port))
            download.sendall(request.encode())
            assert download.recv(12) == b"HTTP/1.1 200"
        yield
