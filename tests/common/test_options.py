import pytest

from skviz.common.options import Kind, Option, parse_settings
from skviz.errors import UsageError

OPTIONS = (
    Option("cores", Kind.NUMBER, "", most=64),
    Option("arch", Kind.TEXT, "", choices=("A2A3", "A5")),
    Option("per_op", Kind.SWITCH, ""),
    Option("edit", Kind.LIST, ""),
)


def test_text_from_a_flag_or_an_address_becomes_values():
    raw = {"cores": "24", "arch": "a5", "per_op": "false", "edit": ["a", "b"]}

    assert parse_settings(OPTIONS, raw) == {
        "cores": 24,
        "arch": "A5",
        "per_op": False,
        "edit": ("a", "b"),
    }


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        ({"cores": "65"}, "--cores takes a whole number from 0 to 64"),
        ({"cores": "-1"}, "--cores takes a whole number"),
        ({"cores": "2.5"}, "--cores takes a whole number"),
        ({"arch": "A9"}, "--arch takes A2A3 or A5"),
        ({"per_op": "maybe"}, "--per-op takes true or false"),
        ({"sort_mode": "dfs"}, "--sort-mode does not apply"),
    ],
)
def test_a_bad_value_is_refused_by_its_flag(raw, message):
    with pytest.raises(UsageError, match=message):
        parse_settings(OPTIONS, raw)
