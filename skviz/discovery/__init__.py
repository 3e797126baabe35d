"""Which dumps a PATH holds, and which engine reads each."""

from skviz.discovery.choosing import choose, find_entry, preferred
from skviz.discovery.entry import Entry
from skviz.discovery.search import Found, discover, find_entries, wanted_pattern

__all__ = [
    "Entry",
    "Found",
    "choose",
    "discover",
    "find_entries",
    "find_entry",
    "preferred",
    "wanted_pattern",
]
