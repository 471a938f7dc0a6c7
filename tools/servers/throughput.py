"""How fully a command uses an HTTP victim that takes 50 ms a request.

python -m tools.servers.throughput BATCH_SIZE CONCURRENCY argot-attack reviews.jsonl
"""

import json
import math
import random
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LATENCY = 0.05
# A bag of characters with arbitrary weights: it must cost next to nothing, as it shares the machine with the command.
WEIGHTS = [random.Random(code).gauss(0, 0.5) for code in range(4093)]


def score(text: str) -> dict[str, float]:
    positive = (1 + math.tanh(sum(WEIGHTS[ord(character) % len(WEIGHTS)] for character in set(text)) / 2)) / 2
    return {"negative": 1 - positive, "positive": positive}


def measure(batch_size: int, concurrency: int, command: list[str]) -> dict[str, float]:
    served: list[tuple[float, float, int]] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            began = time.monotonic()
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["texts"]
            body = json.dumps({"scores": list(map(score, texts))}).encode()
            time.sleep(max(0, began + LATENCY - time.monotonic()))
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
            served.append((began, time.monotonic(), len(texts)))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        options = [f"--batch-size={batch_size}", f"--concurrency={concurrency}"]
        victim = f"--victim=http://127.0.0.1:{server.server_port}"
        subprocess.run([*command, victim, *options], stdout=subprocess.DEVNULL, check=True)
        server.shutdown()
    starts, ends, sizes = zip(*served, strict=True)
    slots = (max(ends) - min(starts)) / LATENCY * concurrency
    return {
        "queries": sum(sizes),
        "batches_filled": round(sum(sizes) / len(sizes) / batch_size, 3),
        "connections_busy": round(len(sizes) / slots, 3),
        "throughput": round(sum(sizes) / batch_size / slots, 3),
    }


if __name__ == "__main__":
    print(json.dumps(measure(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])))
