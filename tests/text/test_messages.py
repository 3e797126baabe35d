"""Every message is where Babel finds it. These tests read the source, and so reach rare errors."""

import ast
import re
from pathlib import Path

import pytest
from jinja2 import Environment, nodes

from skviz.text.phrases import PLACEHOLDER

PACKAGE = Path(__file__).parents[2] / "skviz"
MODULES = sorted(path for path in PACKAGE.rglob("*.py") if path.name != "sentences.py")
TEMPLATES = sorted(PACKAGE.rglob("templates/**/*.*"))
PROSE = re.compile(r"(?<![\w\\-])[A-Za-z][a-z]* [a-z]{2,}\b")
NOT_A_MESSAGE = "# not a message"
"""Ends a line whose text is a compiler's, or code."""
FOR_PROGRAMMERS = {"compile", "search", "match", "fullmatch", "sub", "ContextVar", "exception"}


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(PACKAGE)))


def called(node):
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", None) or getattr(node.func, "attr", None)
    return None


def unmarked_texts(node):
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_repr = isinstance(node, ast.FunctionDef) and node.name == "__repr__"
    if is_docstring or is_repr or isinstance(node, ast.Assert) or called(node) in FOR_PROGRAMMERS:
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node
    children = list(ast.iter_child_nodes(node))
    if called(node) in ("tr", "msg", "sentence") and isinstance(node.args[0], ast.Constant):
        children.remove(node.args[0])
    for child in children:
        yield from unmarked_texts(child)


@each(MODULES)
def test_python_has_no_loose_sentence(path):
    source = path.read_text(encoding="utf-8")
    lines = source.splitlines()

    loose = [
        (text.lineno, text.value)
        for text in unmarked_texts(ast.parse(source))
        if PROSE.search(text.value) and NOT_A_MESSAGE not in lines[text.end_lineno - 1]
    ]

    assert loose == []


@each(MODULES)
def test_no_message_hides_from_babel_in_an_f_string(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    strings = (node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr))
    inside = (node for string in strings for node in ast.walk(string))
    calls = [node for node in inside if called(node) in ("tr", "msg", "sentence")]
    assert [call.lineno for call in calls if isinstance(call.args[0], ast.Constant)] == []


def placeholders(message):
    return {int(match[1]) for match in PLACEHOLDER.finditer(message)}


@each(MODULES)
def test_python_gives_each_placeholder_a_value(path):
    for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if called(call) not in ("tr", "sentence"):
            continue
        if any(isinstance(each, ast.Starred) for each in call.args):
            continue
        message, *arguments = call.args
        assert not isinstance(message, ast.JoinedStr | ast.BinOp), call.lineno
        if isinstance(message, ast.Constant):
            assert placeholders(message.value) == set(range(len(arguments))), call.lineno


@each(TEMPLATES)
def test_a_template_has_no_loose_text(path):
    tree = Environment().parse(path.read_text(encoding="utf-8"))
    html = "\0".join(part.data for part in tree.find_all(nodes.TemplateData))
    hints = re.findall(r'\b(?:title|aria-label|placeholder|alt)="([^"]*)"', html)
    text = re.sub(r"<(code|pre|kbd|script|style)\b.*?</\1>|<[^>]*>|&\w+;", " ", html, flags=re.S)
    calls = [call for call in tree.find_all(nodes.Call) if getattr(call.node, "name", "") == "tr"]
    marked = {id(call.args[0]) for call in calls}
    constants = [each.value for each in tree.find_all(nodes.Const) if id(each) not in marked]

    words = set(re.findall(r"\b[A-Za-z][a-z]{2,}\b", " ".join([text, *hints])))
    assert words <= {"skviz"}
    assert [each for each in constants if PROSE.search(str(each))] == []
    for call in calls:
        if isinstance(call.args[0], nodes.Const):
            assert placeholders(call.args[0].value) == set(range(len(call.args) - 1)), call.lineno
