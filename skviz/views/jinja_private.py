"""Each use of Jinja's private parts. They make a panel render in about half the time.

Templates may not call a function that asks for Jinja's context, such as by `pass_context`.
"""

# ruff: noqa: N802 (Jinja finds a visitor by the name of the node's class)

from collections.abc import MutableMapping
from keyword import iskeyword
from typing import Any

from jinja2 import Environment, nodes, runtime
from jinja2.compiler import CodeGenerator, Frame

from skviz.views.markup import as_markup


class Macro(runtime.Macro):
    def __call__(self, *args: Any, **kwargs: Any) -> str:
        """Skips the matching of names to arguments, if all are given by position."""
        is_special = self.caller or self.catch_kwargs or self.catch_varargs
        if kwargs or is_special or len(args) != len(self.arguments):
            return super().__call__(*args, **kwargs)
        return as_markup(self._func(*args))


class _Generator(CodeGenerator):
    """Writes the Python code that a template compiles to."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        # These replace Jinja's own. The code passes each value that it prints through `escape`.
        self.writeline(f"from {__name__} import Macro")  # not a message
        self.writeline("from skviz.views.markup import escaped as escape")  # not a message

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """A plain call. Jinja's own first inspects the function, every time."""
        has_odd_name = any(iskeyword(each.key) for each in node.kwargs)
        if forward_caller or has_odd_name or node.dyn_args or node.dyn_kwargs:
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        self.visit(node.node, frame)
        self.write("(")
        for argument in (*node.args, *node.kwargs):
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")


class QuickEnvironment(Environment):
    code_generator_class = _Generator

    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        """Jinja's chain of mappings is slow, and it goes through that for every panel."""
        return {**self.globals, **(d or {})}
