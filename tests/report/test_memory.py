import sys

from tests.commands import run
from tests.report.records import as_run, save, varied

# A child's peak counts its parent's size at the fork, so a small process stands between.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def test_memory_is_flat(tmp_path):
    records = list(varied(18_000))

    def peak(count):
        path = save(tmp_path / "attacks.jsonl", as_run(records[:count]))
        return int(run(sys.executable, "-c", PEAK, "argot-eval", "-q", "--html", tmp_path / "page", path).stdout)

    assert peak(18_000) < 1.08 * peak(3000)
