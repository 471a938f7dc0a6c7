"""The guided search's dials."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tactics:
    optimism: float = 0.7
    optimism2: float = 0.7
    loyalty: float = 0.1
    stride: float = 3
    stridef: float = 0.5
    aim: float = 0.1
    hope: float = 0.3
    push: float = 0.05
    price: float = 0.002
    patience: int = 150
    sd_char: float = 0.25
    sd_pair: float = 0.2
    sd_word: float = 0.3
    sd_npair: float = 0.12
    sd_nword: float = 0.15
    sd_lone: float = 0.15
    sd_kind: float = 0.1
    l_char: float = 0.12
    l_pair: float = 0.1
    l_word: float = 0.15
    l_row: float = 0.15
    l_rel: float = 0.5
    l_add: float = 0.5
    nb: float = 0.12
    nb_add: float = 0.12
    nb_k: float = 15
    nb_var: float = 0.5
    length: float = 0.15
    share: float = 0.5
    noise: float = 0.08
    noise_rel: float = 0.15
    groups: float = 0.2
    rho: float = 0.5
    base: float = 2.0
    lnoise: float = 0.5
    sticky: float = 0.0
    fade: float = 1.0
    lift: float = 0.0


EFFORTS = {"normal": Tactics(), "thorough": Tactics(price=0.00002, patience=600)}
