"""The filter in front of a victim, as --restore puts it there."""

from collections.abc import Sequence

from argot_cli.restore.restorer import Restorer
from argot_cli.victims.answers import Answer, Victim


class RestoredVictim:
    """A victim that sees each text only after it is restored."""

    def __init__(self, victim: Victim, restorer: Restorer | None = None) -> None:
        self._victim = victim
        self._restorer = restorer or Restorer()
        self.batch_size = victim.batch_size
        self.concurrency = victim.concurrency

    def predict(self, texts: Sequence[str]) -> list[Answer]:
        return self._victim.predict(self._restorer.restored_texts(texts))

    def close(self) -> None:
        self._victim.close()
