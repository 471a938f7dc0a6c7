"""The API takes the commands' options, and gives their results."""

import json

import pytest

from argot_cli import attack, evaluate, variants
from argot_cli.api.options import AttackOptions, EvaluateOptions, VariantOptions
from argot_cli.cli import attack as attack_command
from argot_cli.cli import evaluate as evaluate_command
from argot_cli.cli import perturb as perturb_command
from tests.commands import run
from tests.report.records import as_run, result_of, varied
from tests.search.support import SAMPLE, without_times

EVERY_COMMAND = {"files", "version", "completion"}


@pytest.mark.parametrize(
    ("command", "options", "commands_own"),
    [
        (attack_command, AttackOptions, "victim format sheet encoding output resume force sample dry_run"),
        (perturb_command, VariantOptions, "variants spellings terms plain format sheet encoding jobs"),
        (evaluate_command, EvaluateOptions, "json quiet"),
    ],
)
def test_every_option_is_a_keyword(command, options, commands_own):
    names = {option.opts[0].removeprefix("--").replace("-", "_") for option in command.main.params}
    assert names - EVERY_COMMAND - set(commands_own.split()) == set(options.__annotations__)


@pytest.mark.parametrize(
    ("flags", "keywords"),
    [
        ("", {}),
        (
            "--kinds pinyin,glyph --max-perturbation 1 --seed 3 --window 4 --only-label negative --protect 酒店",
            {
                "kinds": ["pinyin", "glyph"],
                "max_perturbation": 1,
                "seed": 3,
                "window": 4,
                "only_label": "negative",
                "protect": "酒店",
            },
        ),
        ("--search paper --max-queries 80", {"search": "paper", "max_queries": 80}),
        ("--scores ignore --max-queries 60", {"scores": "ignore", "max_queries": 60}),
        ("--restore --max-queries 200", {"restore": True, "max_queries": 200}),
    ],
)
def test_attack(flags, keywords):
    records = [*SAMPLE[:12], {"text": "hello"}, {"text": ""}]
    expected = run("argot-attack", "--victim", "demo", *flags.split(), stdin=records).records
    results = list(attack("demo", records, **keywords))
    assert json.dumps(without_times(result.to_record() for result in results)) == json.dumps(without_times(expected))
    assert any(result.status == "success" for result in results)
    for result, record in zip(results, expected, strict=True):
        fields = record["attack"]
        assert (result.original, result.status, result.queries) == (record["text"], fields["status"], fields["queries"])
        assert (result.text, result.label) == (fields.get("text"), fields.get("label"))
        assert [edit.to for edit in result.edits] == [edit["to"] for edit in fields.get("edits", [])]


@pytest.mark.parametrize(
    ("flags", "keywords"), [("", {}), ("--rate 0.2 --seed 5 --kinds paper", {"rate": 0.2, "seed": 5, "kinds": "paper"})]
)
def test_variants(flags, keywords):
    records = (SAMPLE * 20)[:300]
    expected = run("argot-perturb", "--variants", 2, *flags.split(), stdin=records).records
    results = list(variants(records, 2, **keywords))
    assert [result.to_record() for result in results] == expected
    assert [result.text for result in results] == [record["text"] for record in expected]


def test_evaluate(tmp_path):
    records = as_run(list(varied(40)))
    assert evaluate(records).to_dict() == result_of(records)
    flags = ("--within-queries", 20, "--max-success-rate", 1, "--by", "label", "--markdown", tmp_path / "command.md")
    expected = result_of(records, *flags)
    result = evaluate(records, within_queries=20, max_success_rate=1, by="label", markdown=tmp_path / "api.md")
    assert result.to_dict() == expected
    assert (result.success_rate, result.verdict) == (expected["success_rate"], expected["verdict"])
    assert (tmp_path / "api.md").read_bytes() == (tmp_path / "command.md").read_bytes()
