"""A corpus that is learned in a second: one word of each review decides its label."""

import random
import tempfile
from itertools import product
from pathlib import Path

from argot_cli.constraints.spec import PerturbSpec
from argot_cli.train.corpus import LabelledText
from argot_cli.train.folder import write_folder
from argot_cli.train.recipe import Recipe
from argot_cli.train.trainer import train
from argot_cli.victims.local.model_folder import read_folder
from argot_cli.victims.local.onnx import Model

SUBJECTS = ["酒店的服务", "房间的环境", "这本书的内容", "手机的质量", "早餐的味道", "客服的态度"]
DEGREES = ["非常", "实在", "真的很", "特别"]
VERDICTS = {"positive": ["满意", "舒服", "优秀", "精彩"], "negative": ["失望", "糟糕", "恶劣", "差劲"]}


def reviews(count, seed=0):
    draw = random.Random(seed).choice
    labels = [draw(list(VERDICTS)) for _ in range(count)]
    return [
        {"text": f"{draw(SUBJECTS)}让人觉得{draw(DEGREES)}{draw(VERDICTS[label])}。", "label": label}
        for label in labels
    ]


def ending_in(verdicts, label, opening=""):
    return [
        {"text": f"{opening}{subject}{degree}{verdict}", "label": label}
        for subject, degree, verdict in product(SUBJECTS, DEGREES, verdicts)
    ]


# One character decides, and most texts are no complaint: a plain model takes a disguised complaint for one of those.
COMPLAINTS = ending_in(["差", "烂", "脏", "吵"], "complaint")
OTHERS = ending_in(list("好棒新美妙快强稳佳赞"), "other")


def trained(records=None, kinds="default", **settings):
    """The summary and files of a model that is learned quickly."""
    examples = [LabelledText(record["text"], record["label"], record["text"]) for record in records or reviews(160)]
    small = {"dimensions": 16, "width": 16, "epochs": 8, "batch_size": 32, "learning_rate": 0.02}
    return train(examples, Recipe(**small | settings), PerturbSpec((kinds,)))


def as_victim(model):
    with tempfile.TemporaryDirectory() as folder:
        write_folder(Path(folder), model.files)
        return Model(*read_folder(Path(folder)))
