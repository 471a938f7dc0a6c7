"""The guided search's dials."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tactics:
    usual_length: float = 60
    loss_dilution: float = 0.52
    gain_dilution: float = 0.31
    repeat_dilution: float = 0.37
    groups: float = 0.91
    least_group_gain: float = 0.1
    loss_lean: float = 0.11
    gain_lean: float = 0.14
    new_word_lean: float = 0.12
    lean_texts: float = 18.0
    lean_doubt: float = 0.55
    character_spread: float = 0.21
    pair_spread: float = 0.19
    word_spread: float = 0.34
    new_character_spread: float = 0.25
    new_pair_spread: float = 0.11
    new_word_spread: float = 0.2
    kind_spread: float = 0.1
    own_loss_spread: float = 0.11
    own_word_spread: float = 0.13
    own_new_spread: float = 0.087
    own_edit_spread: float = 0.15
    loss_doubt: float = 0.71
    gain_doubt: float = 0.52
    noise: float = 0.081
    relative_noise: float = 0.23
    hidden_spread: float = 2.0
    label_noise: float = 0.5
    episode: int = 24
    memory: float = 0.5
    learning: bool = True
    shrinking: bool = True
    dud: float = 0.25
    dud_floor: float = 0.2
    revival: float = 0.3

    optimism: float = 0.49
    optimism_power: float = 0.4
    restlessness: float = 0.0093
    recut_from: float = 14
    stalls_to_sweep: int = 6
    curiosity: float = 0.03
    surprise: float = 0.4
    caution: float = 0.72
    loyalty: float = 0.089
    taste: float = 0.23
    stride: float = 3.5
    stride_power: float = 0.3
    growth: float = 0.22
    urge: float = 0.1
    exchange: float = 0.28
    overshoot: float = 0.12
    hope: float = 0.24
    push: float = 0.05
    heat: float = 0.24
    price: float = 0.0005
    price_power: float = 1.5
    article: float = 200
    gulp: float = 0.18
    tiring: float = 0.15
    new_discount: float = 0.5
    redrafts: int = 3
    long_shot: float = 0.0
    patience: float = 150
    patience_power: float = 0.2
    despair: float = 1.0
    toll: float = 0.67
    early_toll: float = 0.25
    clutter: float = 0.99
    queries_a_lane: int = 60
    label_growth: float = 0.5
    label_discount: float = 0.3

    def dilutions(self, length: int) -> tuple[float, float]:
        brevity = self.usual_length / length
        return brevity**self.loss_dilution, brevity**self.gain_dilution


EFFORTS = {"normal": Tactics(), "thorough": Tactics(price=0.00002, patience=600, long_shot=0.03, redrafts=5)}
