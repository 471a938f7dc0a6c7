"""The guided search's dials."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tactics:
    usual_length: float = 60
    loss_dilution: float = 0.45
    gain_dilution: float = 0.3
    repeat_dilution: float = 0.35
    groups: float = 1.0
    least_group_gain: float = 0.1
    loss_lean: float = 0.1
    gain_lean: float = 0.12
    new_word_lean: float = 0.08
    lean_texts: float = 15
    lean_doubt: float = 0.5
    character_spread: float = 0.25
    pair_spread: float = 0.2
    word_spread: float = 0.3
    new_character_spread: float = 0.25
    new_pair_spread: float = 0.12
    new_word_spread: float = 0.15
    kind_spread: float = 0.1
    own_loss_spread: float = 0.11
    own_word_spread: float = 0.15
    own_new_spread: float = 0.08
    own_edit_spread: float = 0.13
    loss_doubt: float = 0.6
    gain_doubt: float = 0.5
    noise: float = 0.08
    relative_noise: float = 0.15
    hidden_spread: float = 2.0
    label_noise: float = 0.5
    episode: int = 24
    memory: float = 0.5
    learning: bool = True
    shrinking: bool = True
    dud: float = 0.3
    dud_floor: float = 0.2
    revival: float = 0.3

    optimism: float = 0.6
    optimism_power: float = 0.4
    restlessness: float = 0.01
    caution: float = 0.5
    loyalty: float = 0.1
    taste: float = 0.3
    stride: float = 5
    stride_power: float = 0.3
    growth: float = 0.15
    urge: float = 0.1
    exchange: float = 0.3
    overshoot: float = 0.1
    hope: float = 0.4
    push: float = 0.05
    heat: float = 0.18
    price: float = 0.0015
    price_power: float = 0.8
    gulp: float = 0.19
    tiring: float = 0.08
    long_shot: float = 0.0
    patience: float = 150
    patience_power: float = 0.2
    despair: float = 2.0
    toll: float = 0.5
    early_toll: float = 0.25
    clutter: float = 1.2
    queries_a_lane: int = 60
    label_growth: float = 0.5
    label_discount: float = 0.3

    def dilutions(self, length: int) -> tuple[float, float]:
        brevity = self.usual_length / length
        return brevity**self.loss_dilution, brevity**self.gain_dilution


EFFORTS = {"normal": Tactics(), "thorough": Tactics(price=0.00002, patience=600)}
