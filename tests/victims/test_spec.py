"""VictimSpec checks its own values, and its identity follows whatever changes the verdicts."""

import re

import pytest

from argot_cli.errors import UsageError
from argot_cli.paths import SHARE
from argot_cli.victims.spec import VictimSpec

URL = "http://127.0.0.1:9/never-opened"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"address": None}, "--victim takes a string or a function"),
        ({"address": "py:model"}, "MODULE:FUNCTION"),
        ({"address": "py:model.py:predict"}, "MODULE:FUNCTION"),
        ({"batch_size": 0}, "--batch-size must be a whole number from 1"),
        ({"batch_size": 2.5}, "--batch-size"),
        ({"concurrency": 257}, "--concurrency"),
        ({"retries": True}, "--retries"),
        ({"timeout": None}, "--timeout"),
        ({"rate_limit": float("nan")}, "--rate-limit"),
        ({"scores": "100..0"}, "a range such as 0..100"),
        ({"scores": None}, "--scores"),
        ({"labels": "neg,pos"}, "--labels takes a list"),
        ({"labels": ["a", "a"]}, "a label twice"),
        ({"thresholds": 0.5}, "--threshold takes a mapping"),
        ({"thresholds": {None: "0.5"}}, "--threshold takes a score"),
        ({"thresholds": {"hate": 50}}, "--scores 0..100"),
        ({"flag_at": "pass"}, "review or block"),
        ({"flag_at": "block", "thresholds": {None: 0.5}}, "give only one"),
        ({"headers": {"X-Id": 7}}, "--header"),
        ({"dialect": "guard", "params": {"max_tokens": "many"}}, "needs a number"),
    ],
)
def test_a_wrong_value_is_refused(values, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        VictimSpec(**{"address": URL} | values)


def test_options_that_change_verdicts_make_another_victim():
    specs = [VictimSpec(URL, **values) for values in ({}, {"scores": "0..7"}, {"scores": "0..9"}, {"flag_at": "block"})]
    assert len({spec.identity for spec in specs}) == len({spec.name for spec in specs}) == len(specs)
    assert VictimSpec(URL, flag_at="review", batch_size=3).identity == specs[0].identity


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("# Shumei", "# Another comment", True),
        ('REVIEW = "review"', 'REVIEW = "pass"', False),
        ('type = "TEXTRISK"', 'type = "FRUAD"', False),
        ("score: probability", "score: `1`", False),
        ('"text": "{{text}}"', '"text": "{{text}}", "lang": "en"', False),
        ("[reply]", "[headers]\nX-Model = 'v2'\n[reply]", False),
    ],
)
def test_all_of_a_dialect_counts_for_the_identity(tmp_path, monkeypatch, old, new, same):
    path, description = tmp_path / "api.toml", (SHARE / "dialects/shumei.toml").read_text(encoding="utf-8")
    identities = set()
    for key, text in (("first-key", description), ("rotated-key", description.replace(old, new))):
        monkeypatch.setenv("SHUMEI_ACCESS_KEY", key)
        path.write_text(text, encoding="utf-8")
        identities.add(VictimSpec(URL, dialect=str(path)).identity)
    assert old in description
    assert (len(identities) == 1) is same
