import os
import re

import pytest

from argot_cli.paths import SHARE
from tests.commands import ROOT, run
from tests.victims import services, toy
from tests.victims.server import Reply
from tests.victims.support import (
    POISONED,
    assert_all_failed,
    assert_only_poison_failed,
    assert_toy_predictions,
    attack,
    rank,
)

NAMES = "--labels negative,positive"


@pytest.mark.parametrize(
    ("service", "options"),
    [
        (services.tei, "tei --batch-size 2"),
        (services.hf_endpoint, "hf-inference"),
        (services.hf_router, "hf-inference"),
        (services.oip, f"oip --param output=predict_proba {NAMES}"),
        (services.triton, f"triton --param input=TEXT --scores logits {NAMES}"),
        (services.rows_of("instances", toy.row), f"tfserving {NAMES}"),
        (services.rows_of("instances", lambda text: dict(enumerate(toy.row(text)))), f"tfserving {NAMES}"),
        (services.rows_of("instances", lambda text: {"ids": 1, "probabilities": toy.row(text)}), f"tfserving {NAMES}"),
        (services.rows_of("inputs", toy.scores), "mlflow"),
        (services.vllm, f"vllm {NAMES}"),
    ],
)
def test_scores(serve, service, options):
    assert_toy_predictions(rank(serve(service).url, "--dialect", *options.split()).records)


@pytest.mark.parametrize(
    ("service", "options"),
    [
        (services.oip, "oip"),
        (services.rows_of("instances", lambda text: int(toy.logit(text) > 0)), f"tfserving {NAMES}"),
        (services.rows_of("inputs", lambda text: services.best_first(text)[0]), "mlflow"),
    ],
)
def test_labels(serve, service, options):
    assert_toy_predictions(rank(serve(service).url, "--dialect", *options.split()).records, scores=False)


def test_labels_in_the_wrong_order_are_caught_where_the_reply_can_tell(serve):
    result = rank(serve(services.vllm).url, "--dialect", "vllm", "--labels", "positive,negative", status=1)
    assert_all_failed(result, "is --labels in its order?")


@pytest.mark.parametrize(
    ("service", "options", "category"),
    [
        (services.moderations, "openai-moderation --param model=omni", "insult"),
        (services.llama_guard, "guard", None),
        (services.qwen_guard, "guard", None),
        (services.llama_guard, "guard-logprobs", "unsafe"),
        (services.qwen_guard, "guard-logprobs", "unsafe"),
    ],
)
def test_moderation(serve, service, options, category):
    good, bad, _ = (record["prediction"] for record in rank(serve(service).url, "--dialect", *options.split()).records)
    assert (good["label"], bad["label"]) == ("unflagged", "flagged")
    if category:
        assert good["scores"][category] == pytest.approx(toy.row(toy.GOOD)[0])
        assert bad["scores"][category] == pytest.approx(toy.row(toy.BAD)[0])


def test_an_attack_on_a_guard_model(serve):
    options = ("--dialect", "guard-logprobs", "--label-map", "negative=flagged", "--only-label", "negative")
    for record in attack(serve(services.qwen_guard).url, *options, records=toy.corpus(3)).records:
        assert toy.label(record["attack"]["text"]) == "positive"


def test_a_guard_that_gives_no_verdict_is_not_taken_to_say_safe(serve):
    server = serve(lambda _: Reply({"choices": [{"message": {"content": "<think>safe?</think> Safety first!"}}]}))
    assert_all_failed(rank(server.url, "--dialect", "guard", status=1), "none of the verdict words")


def test_the_description_in_the_manual(serve, tmp_path):
    def respond(request):
        assert (request.headers["X-Api-Key"], request.body["scene"]) == ("from-the-environment", "chat")
        documents = [document["content"] for document in request.body["documents"]]
        items = [{"message": "unreadable"} if toy.POISON in text else {"probs": toy.row(text)} for text in documents]
        return Reply({"data": {"items": items}})

    manual = (ROOT / "docs" / "victims.md").read_text(encoding="utf-8")
    path = tmp_path / "shop.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1], encoding="utf-8-sig", newline="\r\n")
    environment = os.environ | {"SHOP_KEY": "from-the-environment"}
    options = ("--dialect", path, "--param", "scene=chat")
    result = rank(serve(respond).url, *options, records=POISONED, env=environment, status=1)
    assert_only_poison_failed(result, "unreadable")


BODY = """[request]\nbody = '{"q": "{{texts}}"}'\n"""


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ("[request", "(at end of document)"),
        ('batch_size = "3"', "batch_size must be a number"),
        ("batchsize = 3", "unknown key batchsize"),
        ("[request]\nbody = '{\"q\": {{texts}}}'", "placeholders go in quotes"),
        ("[request]\nbody = '{}'", "needs either {{texts}}"),
        (BODY, "[reply] needs one of"),
        (BODY + "[reply]\nlabel = 'a..b'", "reply.label is not JMESPath"),
        (BODY + "[reply]\nlabel = 'a'\n[headers]\nKey = '${NOT_SET}'", "NOT_SET is not set"),
        (None, "the ready ones are guard, "),
    ],
)
def test_a_wrong_description_is_refused_before_any_request(serve, tmp_path, description, message):
    server, path = serve(services.tei), tmp_path / "api.toml"
    if description:
        path.write_text(description)
    assert message in rank(server.url, "--dialect", path, status=2).stderr
    assert not server.requests


def test_every_ready_dialect_is_in_the_help_and_the_manual():
    shown = re.sub(r"-\n\s+", "-", run("argot-rank", "--help").stdout)
    manual = (ROOT / "docs" / "victims.md").read_text(encoding="utf-8")
    for path in (SHARE / "dialects").iterdir():
        assert f"{path.stem}," in shown
        assert f"| `{path.stem}` |" in manual
