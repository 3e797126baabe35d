"""Everything that an exported file holds, with its packing undone."""

import base64
import gzip
import io
import re
import zipfile


def embedded(page, name):
    return base64.b64decode(re.search(f'id="{name}">([^<]*)<', page.decode())[1])


def answers(page):
    """As JSON: the page's data, and then each part of its panels."""
    panels = re.search('id="all-details">([^<]*)<', page.decode())[1].split()
    return list(map(gzip.decompress, [embedded(page, "data"), *map(base64.b64decode, panels)]))


def members(session):
    with zipfile.ZipFile(io.BytesIO(session)) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def all_text(path):
    content = path.read_bytes()
    if path.suffix == ".html":
        markup = re.sub(rb"[A-Za-z0-9+/=]{200,}", b"", content)
        session = b"".join(members(embedded(content, "session")).values())
        content = markup + b"".join(answers(content)) + session
    elif path.suffix == ".skviz":
        content = b"".join(name.encode() + data for name, data in members(content).items())
    return content.decode()
