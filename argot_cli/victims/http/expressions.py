"""A dialect's JMESPath expressions.

In plain JMESPath an absent field is null, so `suggestion != 'pass'` is true of every error reply. `read` is strict:
an expression that needs something absent or null has no value. `find` is plain, for fields that are usually absent.
"""

from collections.abc import Iterator
from typing import Any

import jmespath
from jmespath.exceptions import ArityError, JMESPathError, UnknownFunctionError
from jmespath.functions import Functions
from jmespath.visitor import TreeInterpreter

from argot_cli.errors import VictimError
from argot_cli.victims.faults import Fault, UnreadableReply

Node = Any
"""A node of jmespath's syntax tree: a dict with `type`, `children` and often `value`."""

_JSON_TYPES = {
    bool: "a boolean",
    int: "a number",
    float: "a number",
    str: "a string",
    list: "a list",
    dict: "an object",
}
_LIST_NODES = ("slice", "flatten", "projection", "filter_projection")


class ReplyExpression:
    def __init__(self, key: str, text: str, functions: Functions) -> None:
        """`key` names it in messages. Raises ValueError if the text is not JMESPath."""
        self._key = key
        try:
            self._tree = jmespath.compile(text).parsed
        except JMESPathError as error:
            raise ValueError(f"{key} is not JMESPath: {error}") from None
        options = jmespath.Options(custom_functions=functions)
        self._strict, self._plain = _StrictInterpreter(options), TreeInterpreter(options)
        self._verdict_words = list(_compared_with_words(self._tree))

    def read(self, data: Any) -> Any:
        """Raises UnreadableReply if the data lacks what the expression reads."""
        try:
            found = self._evaluate(self._strict, data)
            # Many services write every field in an error reply too, and leave the verdict empty.
            if any(self._is_empty(node, data) for node in self._verdict_words):
                raise _Unreadable("the string that it compares is empty; if that is normal, write (FIELD || 'none')")
        except _Unreadable as error:
            raise UnreadableReply(f"gave a reply that the dialect's {self._key} cannot read: {error}") from None
        return found

    def _is_empty(self, node: Node, data: Any) -> bool:
        try:
            return bool(self._evaluate(self._plain, data, node) == "")
        except _Unreadable:
            return False

    def find(self, data: Any) -> Any:
        try:
            return self._evaluate(self._plain, data)
        except _Unreadable, Fault:
            return None

    def _evaluate(self, interpreter: TreeInterpreter, data: Any, node: Node = None) -> Any:
        try:
            return interpreter.visit(node or self._tree, data)
        except (UnknownFunctionError, ArityError) as error:
            raise VictimError(f"has a dialect whose {self._key} is wrong: {error}") from None
        except ValueError, LookupError, TypeError, AttributeError:
            raise _Unreadable("a function was given a value of the wrong form") from None


class _Unreadable(Exception):
    """The expression has no value for this data."""


class _Absent(_Unreadable):
    """The expression has no value because a field is absent or null. A default can take its place."""


class _StrictInterpreter(TreeInterpreter):
    def visit(self, node: Node, *args: Any, **kwargs: Any) -> Any:
        result = super().visit(node, *args, **kwargs)
        if result is None and not _is_null(node) and (lacking := _what_is_lacking(node)):
            raise _Absent(lacking)
        return result

    def visit_or_expression(self, node: Node, value: Any) -> Any:
        """`a || b` gives b where a is absent, unless b is false: "unknown or false" is unknown (Kleene's logic)."""
        left, right = node["children"]
        try:
            found = self.visit(left, value)
        except _Absent:
            found = self.visit(right, value)
            if found is False and right["type"] not in ("literal", "current"):
                raise
            return found
        return super().visit_or_expression(node | {"children": [_literal(found), right]}, value)

    def visit_function_expression(self, node: Node, value: Any) -> Any:
        if node["value"] != "not_null":
            return super().visit_function_expression(node, value)
        for child in node["children"][:-1]:
            if (found := self._or_null(child, value)) is not None:
                return found
        return self.visit(node["children"][-1], value)

    def visit_comparator(self, node: Node, value: Any) -> Any:
        """Only a comparison with null may read something absent. Values of two types are never equal: a mistake."""
        visit = self._or_null if any(map(_is_null, node["children"])) else self.visit
        sides = [visit(child, value) for child in node["children"]]
        first, second = (_JSON_TYPES.get(type(side)) for side in sides)
        if first and second and first != second:
            raise _Unreadable(f"it compares {first} with {second}")
        return super().visit_comparator(node | {"children": list(map(_literal, sides))}, value)

    def visit_projection(self, node: Node, value: Any) -> Any:
        return self._over_elements(super().visit_projection, node, value)

    def visit_filter_projection(self, node: Node, value: Any) -> Any:
        return self._over_elements(super().visit_filter_projection, node, value)

    def visit_value_projection(self, node: Node, value: Any) -> Any:
        return self._over_elements(super().visit_value_projection, node, value)

    def _over_elements(self, project: Any, node: Node, value: Any) -> Any:
        """Run a projection. A field that an element lacks is a fault, even where the list itself has a default."""
        base, *rest = node["children"]
        elements = _literal(self.visit(base, value))
        try:
            return project(node | {"children": [elements, *rest]}, value)
        except _Absent as error:
            raise _Unreadable(f"{error} in an element of a list") from None

    def _or_null(self, node: Node, value: Any) -> Any:
        try:
            return self.visit(node, value)
        except _Absent:
            return None


def _compared_with_words(node: Node) -> Iterator[Node]:
    """What a condition compares with fixed strings that are not empty, as `suggestion` in `suggestion != 'pass'`."""
    if node["type"] in ("or_expression", "and_expression", "not_expression"):
        for child in node["children"]:
            yield from _compared_with_words(child)
    elif node["type"] == "comparator":
        for fixed, other in (node["children"], node["children"][::-1]):
            if _is_word(fixed):
                yield other
    elif (node["type"], node.get("value"), len(node["children"])) == ("function_expression", "contains", 2):
        listed, other = node["children"]
        if listed["type"] == "multi_select_list" and all(map(_is_word, listed["children"])):
            yield other


def _is_word(node: Node) -> bool:
    return node["type"] == "literal" and isinstance(node["value"], str) and node["value"] != ""


def _literal(value: Any) -> Node:
    return {"type": "literal", "value": value, "children": []}


def _is_null(node: Node) -> bool:
    """Without backticks, `null` is a field's name, but people write it for the value."""
    return (node["type"], node.get("value")) in (("literal", None), ("field", "null"))


def _what_is_lacking(node: Node) -> str | None:
    """Why this node gave null. None for a node that only passes on a null which the expression itself states."""
    kind = node["type"]
    if kind == "field":
        return f"there is no `{node['value']}`"
    if kind == "index":
        return f"there is no element [{node['value']}]"
    if kind in _LIST_NODES:
        return "a list is absent"
    if kind == "value_projection":
        return "an object is absent"
    if kind == "comparator":
        return "it compares values that have no order"
    if kind == "function_expression" and node["value"] != "not_null":
        return f"{node['value']}() has no value"
    return None
