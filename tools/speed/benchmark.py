"""What the speed measurements share: the corpora, the peers, and each workload's cost."""

import shlex
from pathlib import Path

from tools.referee import Figures, Referee
from tools.speed.corpora import Corpora, size_of
from tools.speed.measure import Cost, MeasurementError, measure

ARENA_VICTIM = "reviews-char-cnn"

WORKLOADS = {
    "segment": "argot-segment",
    "rank": "argot-rank --victim demo",
    "perturb": "argot-perturb",
    "variants": "argot-perturb --variants 1",
    "attack": "argot-attack --victim demo",
    "eval": "argot-eval",
    "restore": "argot-restore",
    "train": "argot-train --epochs 1",
}

_MOST_ATTACKED_FOR_EVAL = 1000


class Benchmark:
    def __init__(self, arena: Path, peers: Path, folder: Path, scale: float, earlier: Path | None) -> None:
        self.earlier = earlier
        self.arena = arena
        self.folder = folder
        self.corpora = Corpora(arena, folder)
        self.referee = Referee(arena, folder)
        self._peers = peers
        self._scale = scale
        self._costs: dict[tuple[str, Path], Cost] = {}

    def scaled(self, count: int) -> int:
        return max(1, round(count * self._scale))

    @property
    def peer_python(self) -> Path:
        python = self._peers / "bin/python"
        if not python.exists():
            raise MeasurementError(f"{python} is missing: run `make peers`")
        return python

    def cost(self, workload: str, corpus: Path, limit: int = 0) -> Cost:
        """Measured once, however many rows show it."""
        if (workload, corpus) not in self._costs:
            command = shlex.split(WORKLOADS[workload])
            if workload == "train":
                command += ["--force", "--output", str(self.folder / "model")]
            if workload == "attack":
                cost = measure([*command, corpus], self._attacks(corpus), limit)
            else:
                records = self._attacks_for_eval(corpus, limit) if workload == "eval" else corpus
                cost = measure([*command, records], limit=limit)
            self._costs[workload, corpus] = cost
        return self._costs[workload, corpus]

    def _attacks(self, corpus: Path) -> Path:
        return corpus.with_suffix(".attacks.jsonl")

    def refereed(self, count: int, tool: str = "argot-attack") -> Figures:
        return self.referee.score(ARENA_VICTIM, f"-n {count} --tool {shlex.quote(tool)}")

    def _attacks_for_eval(self, corpus: Path, limit: int) -> Path:
        """Real attack records, as many as the corpus has. A large corpus repeats a smaller run, as shards would."""
        count = size_of(corpus)
        attacked = corpus if count <= _MOST_ATTACKED_FOR_EVAL else self.corpora.reviews(_MOST_ATTACKED_FOR_EVAL)
        self.cost("attack", attacked, limit)
        shards = corpus.with_suffix(".shards.jsonl")
        shards.write_bytes(self._attacks(attacked).read_bytes() * max(1, count // _MOST_ATTACKED_FOR_EVAL))
        return shards
