"""A reply that lacks what an expression reads is a fault."""

import itertools

import jmespath
import pytest
from hypothesis import given
from hypothesis import strategies as st

from argot_cli.victims.faults import UnreadableReply
from argot_cli.victims.http.expressions import ReplyExpression
from argot_cli.victims.http.reply_functions import ReplyFunctions
from tests.victims import toy
from tests.victims.server import Reply
from tests.victims.support import REVIEWS, attack

REPLY = {
    "suggestion": "pass",
    "code": 0,
    "no": False,
    "empty": None,
    "blank": "",
    "none": [],
    "result": {"score": 0.2},
    "hits": [{"label": "ad", "score": 0.9, "extra": 1}, {"label": "abuse", "score": 0.1}],
}


def read(expression, data=REPLY):
    return ReplyExpression("reply.flagged", expression, ReplyFunctions({})).read(data)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("sugestion != 'pass'", "no `sugestion`"),
        ("sugestion == 'block'", "no `sugestion`"),
        ("empty != 'pass'", "no `empty`"),
        ("blank != 'pass'", "is empty"),
        ("code == `0` && !('block' == blank)", "is empty"),
        ("contains(['block', 'review'], blank)", "is empty"),
        ("result.scor > `0.5`", "no `scor`"),
        ("!passed", "no `passed`"),
        ("no == false", "no `false`"),
        ("hits[2].label == 'ad'", "no element [2]"),
        ("result != 'pass'", "compares an object with a string"),
        ("code != '0'", "compares a number with a string"),
        ("contains(['block', 'review'], sugestion)", "no `sugestion`"),
        ("to_string(sugestion) != 'pass'", "no `sugestion`"),
        ("to_number(suggestion) != `0`", "to_number() has no value"),
        ("max(none) > `0.5`", "max() has no value"),
        ("length(code) > `0`", "wrong form"),
        ("from_json(suggestion).flagged", "wrong form"),
        ("length(hits[?scor > `0.5`]) > `0`", "no `scor` in an element"),
        ("length(hits[?scor > `0.5`] || `[]`) > `0`", "no `scor` in an element"),
        ("hits[].extra", "no `extra` in an element"),
        ("result[].score", "a list is absent"),
        ("{ad: result.ad}", "no `ad`"),
        ("blocked || no", "no `blocked`"),
        ("sugestion == 'block' || result.score > `0.5`", "no `sugestion`"),
        ("sugestion == 'block' && code == `0`", "no `sugestion`"),
        ("first || second", "no `second`"),
        ("not_null(first, second)", "no `second`"),
        ("max_by(hits, &scor).label", "no `scor`"),
    ],
)
def test_an_expression_without_a_value(expression, cause):
    with pytest.raises(UnreadableReply) as caught:
        read(expression)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    "expression",
    [
        "absent || suggestion",
        "absent.deeper[0] || `false`",
        "absent || `null`",
        "(absent || 'pass') != 'pass'",
        "absent == 'block' || code == `0`",
        "length(absent || `[]`) > `0`",
        "hits[?extra || `false`].label",
        "hits[].not_null(extra, `0`)",
        "not_null(absent, no)",
        "absent != `null`",
        "empty == null",
        "no && absent",
        "max(none) || `0`",
        "none[?absent > `1`]",
        "no || code",
    ],
)
def test_what_is_stated_to_be_optional_may_be_absent(expression):
    assert read(expression) == jmespath.search(expression, REPLY)


names = st.sampled_from([*REPLY, "absent", "label", "score", "@", "`0`", "'pass'"])
forms = ["{}.{}", "{} || {}", "{} && {}", "{} == {}", "{} > {}", "{}[?{}]", "{}[].{}", "not_null({}, {})", "[{}, !{}]"]
expressions = st.recursive(
    names,
    lambda inner: st.builds(lambda f, a, b: f.format(f"({a})", b), st.sampled_from(forms), inner, inner),
    max_leaves=3,
)


@given(st.lists(expressions, min_size=10, max_size=10))
def test_a_value_that_is_read_is_that_of_plain_jmespath(many):
    for expression in many:
        try:
            expected = jmespath.search(expression, REPLY)
            found = read(expression)
        except ValueError, TypeError, UnreadableReply:
            continue
        # Plain JMESPath turns `absent == x` into false, where this gives up on that operand.
        assert found == expected or "||" in expression or "not_null" in expression


@pytest.fixture
def dialect(tmp_path):
    def write(flagged):
        (tmp_path / "api.toml").write_text(f'request.body = {{text = "{{{{text}}}}"}}\nreply.flagged = "{flagged}"')
        return "--dialect", tmp_path / "api.toml"

    return write


def test_an_error_inside_a_200_does_not_pass_a_dry_run(serve, dialect):
    server = serve(lambda _: Reply({"code": 401, "msg": "bad key"}))
    options = (*dialect("suggestion != 'pass'"), "--retries", 0, "--dry-run")
    stderr = attack(server.url, *options, records=REVIEWS, status=1).stderr
    assert "no `suggestion`" in stderr
    assert "bad key" in stderr


def test_throttling_inside_a_200_gives_no_false_flip(serve, dialect):
    count = itertools.count()

    def respond(request):
        text = request.body["text"]
        if text not in originals and next(count) < 6:
            return Reply({"code": 1901})
        return Reply({"riskLevel": "REJECT"})

    originals = [record["text"] for record in toy.corpus(1)]
    options = (*dialect("riskLevel == 'REJECT'"), "--max-queries", 8)
    (record,) = attack(serve(respond).url, *options, records=[{"text": originals[0]}], status=None).records
    assert next(count) > 6
    assert record["attack"]["status"] != "success"


@pytest.mark.parametrize(
    "expression", ["blank != ''", "(blank || 'none') == 'ad'", "contains(blank, 'ad')", "contains(['ad'], suggestion)"]
)
def test_an_expression_can_expect_an_empty_string(expression):
    assert read(expression) is False
