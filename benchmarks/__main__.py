"""Measure skviz on generated inputs, and print a Markdown table."""

import argparse
import compileall
import os
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import skviz
from benchmarks.inputs import Inputs
from benchmarks.suites import SUITES, Bench
from benchmarks.table import HEADING
from tests.browser.serving import launch_chromium


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--large", type=Path, help="an unpacked real dump of about 30,000 nodes")
    parser.add_argument("--medium", type=Path, help="one of about 3,000 nodes")
    parser.add_argument("--onnx", type=Path, help="a real model, such as NASNet")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    # As pip does, or an editable installation might compile its sources at every start.
    compileall.compile_dir(Path(skviz.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        os.environ["SKVIZ_STATE_DIR"] = scratch
        real = {name: path for name, path in vars(args).items() if isinstance(path, Path)}
        bench = Bench(Inputs(Path(scratch), real), launch_chromium(playwright), args.repeats)
        print(HEADING)
        for name in args.only:
            for row in SUITES[name](bench):
                print(row, flush=True)


if __name__ == "__main__":
    main()
