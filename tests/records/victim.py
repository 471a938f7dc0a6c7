"""A victim that calls a text negative while it holds 差. Files in the working folder steer and watch it."""

import json
import sys
import time
from pathlib import Path

if Path("die").exists():
    sys.exit("out of order")
for line in sys.stdin:
    texts = json.loads(line)["texts"]
    if Path("asked").exists():
        with Path("asked").open("a") as log:
            log.writelines(f"{text}\n" for text in texts)
    while Path("stall").exists() and any(Path("stall").read_text() in text for text in texts):
        time.sleep(0.02)
    negative = [0.9 if "差" in text else 0.1 for text in texts]
    print(json.dumps({"scores": [{"negative": score, "positive": 1 - score} for score in negative]}), flush=True)
