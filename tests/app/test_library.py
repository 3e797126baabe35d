import json

import pytest

from skviz.app.start_screen import groups_panel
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


def test_the_other_side_borrows_the_core_counts_that_it_lacks(library, tmp_path):
    for run in "ab":
        (copy_of_small(tmp_path / run) / "super_kernel.log").unlink()
    address = library.address_for([*library.add(tmp_path / "a"), *library.add(tmp_path / "b")])

    opened = library.open(library.parse(f"{address}&cube_cores=24&vector_cores=48&heap=custom"))

    assert opened.versus.settings == {"cube_cores": 24, "vector_cores": 48}


def test_the_groups_use_the_flags_and_list_what_was_skipped(library, tmp_path):
    for pid in "12":
        (copy_of_small(tmp_path / pid) / "super_kernel.log").unlink()
    (tmp_path / "3.tar.gz").touch()
    cores = {"cube_cores": 24, "vector_cores": 48}
    library.flags = dict.fromkeys(library.add(tmp_path), cores)

    panel = groups_panel(library)

    assert "All 2 dumps that could be compared are the same in what they record." in panel
    assert "3.tar.gz</b>: empty, damaged" in panel
