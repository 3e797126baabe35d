"""Bring the catalogues up to date: `python -m scripts.catalogues`.

It collects every message with Babel, adds the new ones to each `.po` file, and compiles those to
the JSON that skviz reads. Translate what it lists, and run it again.
"""

import json
from pathlib import Path
from runpy import run_path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from skviz.text.language import CATALOGUES, NAMES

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


def read_catalog(code: str) -> Catalog:
    with (CATALOGUES / f"{code}.po").open("rb") as file:
        return read_po(file)


def compiled(catalog: Catalog) -> str:
    """The player is sent only its own messages."""
    parts = {"python": {}, "player": {}}
    for message in catalog:
        if message.id and message.string:
            is_players = any(name.startswith("assets/") for name, _ in message.locations)
            parts["player" if is_players else "python"][message.id] = message.string
    return json.dumps(parts, ensure_ascii=False, indent=0, sort_keys=True) + "\n"


def update(code: str, messages: Catalog) -> None:
    catalog = read_catalog(code)
    catalog.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalog:
        # The placeholders are skviz's own, whatever Babel takes them for.
        message.flags -= {"python-format", "python-brace-format"}
    with (CATALOGUES / f"{code}.po").open("wb") as file:
        write_po(file, catalog, width=100, ignore_obsolete=True)
    (CATALOGUES / f"{code}.json").write_text(compiled(catalog), encoding="utf-8")
    for message in catalog:
        if message.id and not message.string:
            print(f"{code}: {message.id}")


if __name__ == "__main__":
    extracted = extract()
    for language in NAMES.keys() - {"en"}:
        update(language, extracted)
