"""Collect every message with Babel. `python -m scripts.catalogues` prints them as a template."""

import json
import sys
from pathlib import Path
from runpy import run_path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import write_po

ROOT = Path(__file__).parent.parent
KEYWORDS = {"tr": None, "msg": None, "sentence": None}


def from_sentences(file, keywords, comment_tags, options):
    """A Babel extractor for the tables of sentences, some of whose lines are computed."""
    for code, sentence in run_path(file.name)["SENTENCES"].items():
        yield 0, "msg", sentence, [code]


def from_samples(file, keywords, comment_tags, options):
    """A Babel extractor for the notes on the samples."""
    for sample in json.load(file):
        yield 0, "msg", sample["note"], [sample["name"]]


SOURCES = [
    ("data", "*/samples.json", from_samples),
    ("skviz", "**/sentences.py", from_sentences),
    ("skviz", "**.py", "python"),
    ("skviz", "**/templates/**", "jinja2.ext:babel_extract"),
    ("assets/js", "**.js", "javascript"),
]
OPTIONS = {"**": {"silent": "false", "template_string": True}}


def extract() -> Catalog:
    catalog = Catalog(project="skviz", fuzzy=False)
    for folder, pattern, method in SOURCES:
        found = extract_from_dir(ROOT / folder, [(pattern, method)], OPTIONS, KEYWORDS)
        for name, _, message, comments, _ in found:
            catalog.add(message, None, [(f"{folder}/{name}", None)], auto_comments=comments)
    return catalog


if __name__ == "__main__":
    write_po(sys.stdout.buffer, extract(), width=100)
