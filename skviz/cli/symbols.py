"""`skviz symbols`: the names that PyPTO's generated kernels declare."""

import argparse

from skviz.cli import inputs, output
from skviz.errors import InputError, SkvizError, naming
from skviz.pypto import engine
from skviz.pypto.model.naming import short_name
from skviz.pypto.reports.json_data import kernel_json
from skviz.pypto.reports.wording import failure_phrase, say
from skviz.pypto.symbols.generator import OPERAND_MISSING, kernel_leaves, kernel_symbols
from skviz.pypto.symbols.kernel import Kernel
from skviz.text import msg, tr

DESCRIPTION = msg(
    "Rebuild the buffers, usings and tile tensors that PyPTO's generated kernels declare.\n\n"
    "--function takes a leaf's name, its end (leaf1_9), or its hash: the funcHash at the top of a "
    "kernel."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    inputs.add_input(parser)
    inputs.add_options(parser, (engine.FUNCTION, engine.MAIN_BLOCK, engine.RULES))
    inputs.add_json(parser)


def run(args: argparse.Namespace) -> int:
    entry = inputs.chosen_entry(args, engine.ENGINE)
    settings = inputs.settings_for(entry, args)
    program = entry.read()
    main_block, rules = settings.get("main_block", False), settings.get("rules")
    with naming(entry.label, SkvizError):
        leaves = kernel_leaves(program, settings.get("function"))
        kernels = [kernel_symbols(leaf, main_block=main_block, rules=rules) for leaf in leaves]
        for kernel in kernels:
            if kernel.error and kernel.error.code == OPERAND_MISSING:
                raise InputError(f"{kernel.function.name}: {say(failure_phrase(kernel.error))}")
    if args.json:
        output.print_json({"rules": kernels[0].rules, "functions": list(map(kernel_json, kernels))})
        return 0
    headings = (tr("Leaf"), tr("Hash"), tr("Buffers"), tr("Usings"), tr("Symbols"))
    output.print_table(headings, map(_leaf_row, kernels))
    if len(kernels) == 1:
        _print_declarations(kernels[0])
    output.print_prose("", *_notes(kernels), hang="  ")
    return 0


def _leaf_row(kernel: Kernel) -> list[object]:
    lists = (kernel.buffers, kernel.usings, kernel.tile_tensors)
    counts = [None if kernel.error else len(names) for names in lists]
    return [short_name(kernel.function.name), kernel.function.hash, *counts]


def _print_declarations(kernel: Kernel) -> None:
    if not kernel.ops:
        return
    output.print_lines("", f"// {kernel.function.name}", "// " + tr("variant: {0}", kernel.variant))
    output.print_lines("", *(line for buffer in kernel.buffers for line in buffer.declarations))
    output.print_lines("", *(using.declaration for using in kernel.usings), "")
    for symbol in kernel.tile_tensors:
        tensors = ", ".join(map(str, symbol.tensors))
        output.print_lines(
            f"{symbol.spelled} // " + tr("op {0}, tensor {1}", symbol.first_op, tensors)
        )


def _notes(kernels: list[Kernel]) -> list[str]:
    notes = [
        f"{short_name(kernel.function.name)}: {say(failure_phrase(kernel.error))}"
        for kernel in kernels
        if kernel.error
    ]
    notes.append(tr("Names follow the code generator of PyPTO {0}.", kernels[0].rules))
    codes = {code for kernel in kernels for code in kernel.caveats + kernel.oddities}
    notes += [say((code,)) for code in sorted(codes)]
    if len(kernels) > 1:
        notes.append(tr("For a leaf's declarations, add --function with its name or hash."))
    return notes
