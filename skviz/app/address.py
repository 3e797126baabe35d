"""An *address* is a query string: `dump=<id>`, the settings, and perhaps `versus=<an address>`."""

from dataclasses import dataclass
from urllib.parse import urlencode

from skviz.common.options import Settings
from skviz.views.opened import as_query


def join_address(dump_id: str, settings: Settings, versus: str = "") -> str:
    parts = [urlencode({"dump": dump_id}), as_query(settings)]
    parts.append(urlencode({"versus": versus}) if versus else "")
    return "&".join(filter(None, parts))


@dataclass(frozen=True)
class Address:
    dump_id: str
    settings: Settings
    versus: str

    @property
    def alone(self) -> str:
        """Without the comparison, spelled in one way only."""
        return join_address(self.dump_id, self.settings)
