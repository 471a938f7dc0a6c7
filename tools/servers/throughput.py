"""How fully a command uses an HTTP victim that takes 50 ms a request.

python -m tools.servers.throughput BATCH_SIZE CONCURRENCY argot-attack reviews.jsonl
"""

import json
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from argot_cli.paths import SHARE
from argot_cli.victims.answers import Prediction
from argot_cli.victims.onnx import OnnxVictim

LATENCY = 0.05


def measure(batch_size: int, concurrency: int, command: list[str]) -> dict[str, float]:
    demo = OnnxVictim(SHARE / "demo")
    served: list[tuple[float, float, int]] = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            began = time.monotonic()
            texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["texts"]
            scores = [answer.scores for answer in demo.predict(texts) if isinstance(answer, Prediction)]
            body = json.dumps({"scores": scores}).encode()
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
