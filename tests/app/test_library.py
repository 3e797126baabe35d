import json

import pytest

from skviz.errors import InputError
from tests.superkernel.folders import copy_of_small


def test_two_paths_of_one_name_are_compared(library, tmp_path):
    folders = [copy_of_small(tmp_path / run / "sk_meta") for run in ("before", "after")]

    dump_ids = [dump_id for folder in folders for dump_id in library.add(folder)]

    assert library.parse(library.address_for(dump_ids)).versus


def test_what_a_view_refuses_names_the_file(library, tmp_path):
    (tmp_path / "program.json").write_text(json.dumps({"functions": [], "version": "2.0"}))
    (dump_id,) = library.add(tmp_path / "program.json")

    with pytest.raises(InputError, match=r"^program\.json: [^:]*$"):
        library.check(library.parse(library.address_of(dump_id)))
