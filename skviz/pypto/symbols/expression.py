"""Run-time extents, spelled as the generator spells them. Nothing is evaluated."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from skviz.pypto.model.program import Expression

Extent = int | str

MAX_ENTRIES = 10_000  # nested text is copied at each level, so length must have a bound

_NUMBER, _NAME, _OPERATOR = 0, 1, 2
_CALL, _MIN, _MAX = 16, 17, 18
_UNARY = dict(enumerate("+-!"))
_BINARY = dict(enumerate(("+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">="), start=3))
_BINARY |= {14: "<:min:>", 15: "<:max:>", 19: "&&", 20: "||"}


@dataclass
class _Pending:
    """An operator that still lacks some of its operands."""

    code: int
    arity: int
    operands: list[str] = field(default_factory=list)


def spell(expression: Expression) -> tuple[Extent, bool]:
    """The expression's text, or its value if it is a plain integer, and whether that is all of it.

    Raises ValueError if it is malformed.

    >>> spell((2, 5, 1, "rows", 0, 8))
    ('(VALUE_rows * 8)', True)
    """
    if len(expression) > MAX_ENTRIES:
        raise ValueError("the expression is too long")  # not a message
    entries = iter(expression)
    pending: list[_Pending] = []
    while True:
        kind = _integer(entries)
        if kind == _OPERATOR:
            pending.append(_operator(entries))
            continue
        value = _atom(kind, entries)
        while pending and len(pending[-1].operands) + 1 == pending[-1].arity:
            operator = pending.pop()
            value = _apply(operator.code, [*operator.operands, str(value)])
        if not pending:
            return value, next(entries, None) is None
        pending[-1].operands.append(str(value))


def _integer(entries: Iterator[int | str]) -> int:
    entry = next(entries, None)
    if not isinstance(entry, int):
        raise ValueError("the expression lacks a number")  # not a message
    return entry


def _atom(kind: int, entries: Iterator[int | str]) -> Extent:
    if kind == _NUMBER:
        return (_integer(entries) + 2**63) % 2**64 - 2**63
    name = next(entries, None)
    if kind != _NAME or not isinstance(name, str):
        raise ValueError("the expression lacks a name")  # not a message
    return name if name.startswith(("sym_", "RUNTIME_", "ARG_")) else f"VALUE_{name}"


def _operator(entries: Iterator[int | str]) -> _Pending:
    code = _integer(entries)
    if code in (_CALL, _MIN, _MAX):
        return _Pending(code, _integer(entries))
    if code in _UNARY or code in _BINARY:
        return _Pending(code, 1 if code in _UNARY else 2)
    raise ValueError(f"unknown operator {code}")  # not a message


def _apply(code: int, operands: list[str]) -> str:
    first, *rest = operands
    if code in _UNARY:
        return f"({_UNARY[code]}{first})"
    if code in _BINARY:
        return f"({first} {_BINARY[code]} {rest[0]})"
    if code == _CALL:
        if not first.startswith("RUNTIME_"):
            first = f"((Call{len(operands)}EntryType){first})"
        return f"({first}({', '.join(rest)}))"
    name = "RUNTIME_Min" if code == _MIN else "RUNTIME_Max"
    opened = "".join(f"{name}({operand}, " for operand in operands[:-1])
    return f"({opened}{operands[-1]}{')' * len(rest)})"
