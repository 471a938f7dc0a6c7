"""An HTTP victim that takes a fixed time for every request, and almost no processor."""

import math
import threading
import time
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate

import orjson


class SlowVictim(ThreadingHTTPServer):
    """Naive Bayes over characters, for two labels."""

    def __init__(self, labelled: Mapping[str, str], delay: float) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.delay = delay
        self.requests: list[tuple[float, float, int]] = []
        """When each began and ended, and its number of texts."""
        self._labels = sorted(set(labelled.values()))
        low, high = (Counter("".join(t for t in labelled if labelled[t] == label)) for label in self._labels)
        balance = low.total() / high.total()
        self._weights = defaultdict(float, {c: math.log(balance * (high[c] + 1) / (low[c] + 1)) for c in low + high})

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.server_port}/"

    def scores(self, text: str) -> dict[str, float]:
        high = (1 + math.tanh(sum(map(self._weights.__getitem__, text)) / 8)) / 2
        return dict(zip(self._labels, (1 - high, high), strict=True))

    def texts_a_second(self, trimmed: float) -> float:
        """Leaving out this share of the texts at each end of the run."""
        starts, ends, sizes = zip(*sorted(self.requests), strict=True)
        done = list(accumulate(sizes))
        first, last = (bisect_left(done, share * done[-1]) for share in (trimmed, 1 - trimmed))
        return float(sum(sizes[first : last + 1]) / (max(ends[: last + 1]) - starts[first]))

    @contextmanager
    def serving(self) -> Iterator[None]:
        with self:
            threading.Thread(target=self.serve_forever, daemon=True).start()
            try:
                yield
            finally:
                self.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: SlowVictim
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        began = time.perf_counter()
        texts = orjson.loads(self.rfile.read(int(self.headers["Content-Length"])))["texts"]
        reply = orjson.dumps({"scores": [self.server.scores(text) for text in texts]})
        time.sleep(max(0, began + self.server.delay - time.perf_counter()))
        self.server.requests.append((began, time.perf_counter(), len(texts)))
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(reply), reply))
