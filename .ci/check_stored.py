"""Check that notes which release 0.1.0 filed for the corpus's dumps are still found.

`format_1_digests.json` has the digest that the release made of each dump. Arguments: the corpus,
and optionally a part of the paths to check.
"""

import json
import sys
from pathlib import Path

from skviz.discovery import find_entries
from skviz.sessions.format import digest

CORPUS = Path(sys.argv[1])
ONLY = sys.argv[2] if sys.argv[2:] else ""
RELEASED = json.loads(Path(__file__).with_name("format_1_digests.json").read_text())


def digests(path: Path) -> set[str]:
    return {digest(entry.engine.as_format_1(entry.read())) for entry in find_entries(path)}


if __name__ == "__main__":
    paths = [path for path in RELEASED if ONLY in path and (CORPUS / path).exists()]
    orphaned = [path for path in paths if RELEASED[path] not in digests(CORPUS / path)]
    for path in orphaned:
        print(f"{path}: its notes would be lost")
    print(f"{len(paths) - len(orphaned)} passed, {len(orphaned)} failed")
    sys.exit(bool(orphaned))
