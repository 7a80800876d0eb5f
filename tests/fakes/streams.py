"""Network cameras on loopback, and video files."""

import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from time import monotonic

import cv2
import numpy as np


def write_video(path, frames, fps=30):
    """Write RGB frames to an .avi or .mp4 file."""
    codec = cv2.VideoWriter.fourcc(*("MJPG" if str(path).endswith(".avi") else "mp4v"))
    writer = None
    for rgb in frames:
        writer = writer or cv2.VideoWriter(str(path), codec, fps, rgb.shape[1::-1])
        writer.write(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR))
    writer.release()
    return path


class MjpegServer:
    """A camera that shows `picture`. With `noise`, no two frames in a row are quite the same."""

    def __init__(self, picture, fps=30, noise=True):
        self.picture = picture
        self.authorizations = []  # of each request
        self.password = None  # if set, the Authorization header that is demanded
        self._fps, self._noise, self._mode = fps, noise, "running"
        self._encoded, self._last = (None, []), None
        self._closed = threading.Event()
        camera = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(OSError):  # the client left
                    camera._serve(self)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}/video"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def stall(self):
        """Keep connections open, and send nothing."""
        self._mode = "stalled"

    def freeze(self):
        """Repeat the last frame."""
        self._mode = "frozen"

    def unplug(self):
        """Drop every connection. The port stays ours, so that nobody else can be reached on it."""
        self._mode = "unplugged"

    def resume(self):
        self._mode = "running"

    def close(self):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _serve(self, request):
        self.authorizations.append(request.headers["Authorization"])
        if self._mode == "unplugged":
            return
        if self.password not in (None, request.headers["Authorization"]):
            request.send_response(401)
            request.send_header("WWW-Authenticate", 'Basic realm="camera"')
            request.end_headers()
            return
        request.send_response(200)
        request.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        request.end_headers()
        start = monotonic()
        for index in count():
            if self._closed.wait(start + index / self._fps - monotonic()):
                return
            if self._mode == "unplugged":
                return
            if self._mode != "stalled":
                jpeg = self._jpeg(index)
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                request.wfile.write(head.encode() + jpeg + b"\r\n")

    def _jpeg(self, index):
        if self._mode == "frozen" and self._last:
            return self._last
        picture = self.picture
        if self._encoded[0] is not picture:
            bgr = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
            rng = np.random.default_rng(0)
            grains = rng.integers(0, 4, (3, *bgr.shape), np.uint8) if self._noise else [bgr * 0]
            jpegs = [cv2.imencode(".jpg", cv2.add(bgr, grain))[1].tobytes() for grain in grains]
            self._encoded = picture, jpegs
        jpegs = self._encoded[1]
        self._last = jpegs[index % len(jpegs)]
        return self._last


class SilentRtspServer:
    """Accepts connections and never says a word."""

    def __init__(self):
        self._socket = socket.create_server(("127.0.0.1", 0))
        self._socket.settimeout(30)
        self.url = f"rtsp://127.0.0.1:{self._socket.getsockname()[1]}/stream"

    def next_request(self):
        """The first bytes of the next connection that was made."""
        connection, _ = self._socket.accept()
        with connection:
            return connection.recv(4096)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._socket.close()
