"""Templates mean the same in skviz's environment as in Jinja's own."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jinja2 import Environment, StrictUndefined, UndefinedError
from markupsafe import Markup, escape

from skviz.views.jinja_private import QuickEnvironment, rendered
from skviz.views.markup import escaped

OPTIONS = {"autoescape": True, "undefined": StrictUndefined}
VARIABLES = {"name": "<a & 'b'>", "safe": Markup("<i>"), "echo": lambda *args, **kw: (args, kw)}
TAG = "{% macro tag(text, tail='<') %}<b>{{ text }}{{ tail }}</b>{% endmacro %}"


@pytest.mark.parametrize(
    "source",
    [
        "{{ name }} {{ safe }} {{ 3 }} {{ none }} {{ [name] }} {{ name if false }}",
        "{{ name.upper() }} {{ (name ~ safe).lower() }} {{ (name if safe else '').title() }}",
        "{{ echo() }} {{ echo(name, a=1) }} {{ echo(class=name) }} {{ echo(*name, **{'a': 1}) }}",
        "{% for each in name %}{{ echo(each, at=loop.index) }}{% endfor %}",
        TAG + "{{ tag(name) }} {{ tag(name, safe) }} {{ tag(tail=name, text=tag(1)) }}",
        "{% macro all() %}{{ varargs }}{{ kwargs }}{% endmacro %}{{ all(name) }}{{ all(a=1) }}",
        "{% macro box() %}[{{ caller() }}]{% endmacro %}{% call box() %}{{ name }}{% endcall %}",
        "{% set kept %}<p>{{ name }}{% endset %}{{ kept }} {{ range(2) | list }}",
    ],
)
def test_a_template_gives_what_jinja_gives(source):
    expected = Environment(**OPTIONS).from_string(source).render(VARIABLES)

    assert rendered(QuickEnvironment(**OPTIONS).from_string(source), VARIABLES) == expected


@pytest.mark.parametrize("source", ["{{ absent }}", "{{ absent() }}", TAG + "{{ tag() }}"])
def test_what_is_undefined_is_an_error(source):
    with pytest.raises(UndefinedError):
        rendered(QuickEnvironment(**OPTIONS).from_string(source), VARIABLES)


@given(st.text("a<>&'\"\n中") | st.integers() | st.booleans() | st.text().map(Markup))
def test_escaping_agrees_with_markupsafe(value):
    assert escaped(value) == escape(value)
