"""Characters that sound the same in southern accents, which merge n with l and f with h: 难 as 蓝, 发 as 花."""

from argot_cli.perturb.pinyin import SoundKind


class Dialect(SoundKind):
    name = "dialect"
    initials = (("n", "l"), ("f", "h"), ("f", "hu"), ("fei", "hui"), ("fen", "hun"), ("feng", "hong"))
