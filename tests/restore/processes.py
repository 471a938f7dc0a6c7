"""Checks that need an interpreter of their own. Each is given texts on standard input, and prints nothing."""

import faulthandler
import gc
import logging
import os
import pickle
import random
import signal
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

HUNG_SECONDS = 120


def holds_in_a_child(check):
    child = os.fork()
    if not child:
        signal.alarm(HUNG_SECONDS)
        os._exit(not check())
    return os.waitpid(child, 0)[1] == 0


def forks_while_threads_restore(texts):
    from argot_cli.restore.restorer import Restorer

    faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
    # Python itself warns of any fork among threads.
    warnings.simplefilter("ignore", DeprecationWarning)
    restorer, done = Restorer(), threading.Event()
    expected = Restorer().restored_texts(texts)

    def keep_restoring(count):
        while not done.is_set():
            assert restorer.restored_texts(texts[:count]) == expected[:count]

    with ThreadPoolExecutor() as pool:
        running = [pool.submit(keep_restoring, count) for count in (1, 20, len(texts))]
        try:
            for _ in range(25):
                assert holds_in_a_child(lambda: restorer.restored_texts(texts[:5]) == expected[:5])
        finally:
            done.set()
        for thread in running:
            thread.result()


def uses_one_thread(texts):
    """A forked child has no BLAS threads until something asks for them."""
    from argot_cli.restore.restorer import Restorer

    assert holds_in_a_child(
        lambda: Restorer().restored_texts(texts) and len(list(Path("/proc/self/task").iterdir())) == 1
    )


def changes_nothing(texts):
    def settings():
        return (
            (sys.getswitchinterval(), sys.getrecursionlimit(), sys.stdout, sys.stderr, sys.excepthook, sys.path[:]),
            (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), dict(os.environ), threading.active_count()),
            (warnings.filters[:], logging.root.handlers[:], random.getstate(), np.geterr()),
            [signal.getsignal(number) for number in signal.valid_signals()],
        )

    before = settings()
    from argot_cli.restore.restorer import Restorer

    restorer = Restorer()
    modules = set(sys.modules)
    restorer.restored_texts(texts)
    assert settings() == before
    # A fork in the middle of another thread's import would leave that module locked in the child.
    assert set(sys.modules) == modules


if __name__ == "__main__":
    globals()[sys.argv[1]](pickle.load(sys.stdin.buffer))
