"""Opening dumps, changing options, and living in a browser."""

import shutil

from playwright.sync_api import expect

from skviz.samples import sample_path
from skviz.superkernel import Model
from tests.superkernel.folders import write_folder

REFUSED = "status of 422"


def choose(debugger, what, path):
    debugger.page.locator(f"#{what}-input").set_input_files(path)


def test_the_start_screen_opens_a_sample_and_back_returns_to_it(serve, visit):
    app = visit(serve().url)
    app.page.get_by_role("link", name="sync-all").click()
    expect(app.answer).to_contain_text("4 → 2 launches")

    app.page.go_back()
    expect(app.page.get_by_text("Drop a dump here")).to_be_visible()


def test_a_folder_is_uploaded_without_the_files_that_are_not_read(serve, visit, tmp_path):
    folder = shutil.copytree(sample_path("small"), tmp_path / "sk_meta" / "1" / "model_1")
    (folder / "kernel.o").write_bytes(b"device code")
    app = visit(serve().url)
    sent = []
    app.page.on("request", lambda request: sent.append(request.url))

    choose(app, "folder", tmp_path / "sk_meta")

    expect(app.answer).to_contain_text("Matches the compiler")
    assert not [url for url in sent if "kernel.o" in url]


def test_a_bad_file_gets_a_message_and_what_was_open_stays(debug, expected_faults, tmp_path):
    expected_faults.append(REFUSED)
    (tmp_path / "notes.json").write_text("[1, 2]")
    app = debug("--sample", "small")
    app.go_to(5)
    app.press("o")

    choose(app, "file", tmp_path / "notes.json")

    expect(app.part("error")).to_contain_text("notes.json: is not a dump")
    app.press("Escape", "Escape", "ArrowRight")
    assert app.step == 6


def test_core_counts_that_the_dump_lacks_are_asked_for(serve, visit, expected_faults, tmp_path):
    expected_faults.append(REFUSED)
    shutil.copy(sample_path("small") / "sk_graph_origin.json", tmp_path)
    app = visit(serve(tmp_path / "sk_graph_origin.json").url)
    app.page.get_by_label("Cube cores").fill("24")
    app.page.get_by_label("Vector cores").fill("48")
    app.press("Enter")

    expect(app.answer).to_contain_text("Rests on an assumption")


def test_an_option_makes_a_what_if_at_the_same_node_and_back_undoes_it(debug):
    app = debug("--sample", "small")
    app.press("Home", "c", "c", "c")
    assert app.nodes_with("now") == {"12"}

    app.page.locator(".segments").get_by_text("custom").click()
    expect(app.answer).to_contain_text("What-if")
    assert (app.step, app.nodes_with("now")) == (15, {"12"})
    app.press("ArrowLeft")
    assert app.nodes_with("now") == {"13"}

    app.page.go_back()
    expect(app.answer).to_contain_text("Matches the compiler")
    expect(app.page.get_by_role("radio", name="id", exact=True)).to_be_checked()


def test_core_counts_and_switches_replay_too(debug):
    app = debug("--sample", "small")
    app.page.get_by_text("24c / 48v").click()
    app.page.get_by_label("Cube cores").fill("32")
    app.press("Enter")
    expect(app.answer).to_contain_text("10 launches")

    if not app.page.get_by_text("Per-op mode").is_visible():
        app.page.get_by_text("Bypass: off").click()
    app.page.get_by_text("Per-op mode").click()
    expect(app.answer).to_contain_text("20 launches")


def test_two_tabs_keep_their_own_run_and_step_through_a_reload(serve, visit):
    server = serve("--sample", "small")
    one, other = (visit(server.url).wait_until_loaded() for _ in range(2))
    one.go_to(3)
    other.page.locator(".segments").get_by_text("custom").click()
    expect(other.answer).to_contain_text("What-if")
    other.go_to(5)
    other.click_node("5")

    for tab in (one, other):
        tab.page.reload()
        tab.wait_until_loaded()

    assert (one.step, other.step, other.nodes_with("chosen")) == (3, 5, {"5"})
    expect(one.answer).not_to_contain_text("What-if")
    assert "token" not in one.page.url


def test_two_servers_on_one_host_keep_their_own_cookies(debug):
    one, other = debug("--sample", "small"), debug("--sample", "sync-all")

    for tab, launches in ((one, "11 launches"), (other, "2 launches")):
        tab.page.reload()
        expect(tab.answer).to_contain_text(launches)


def test_it_works_under_a_proxys_prefix(debug):
    app = debug("--sample", "branchy", "--base-path", "/proxy/8050")

    expect(app.part("plot").locator(".scatterlayer")).to_be_visible()
    assert "/proxy/8050/?dump=" in app.page.url


def test_a_page_whose_server_has_gone_says_so_and_still_steps(serve, visit, expected_faults):
    expected_faults.append("net::ERR_")
    server = serve("--sample", "small")
    app = visit(server.url).wait_until_loaded()
    app.page.locator("#controls .field").first.wait_for()
    app.press("Home")
    server.stop()

    app.click_node("5")

    expect(app.part("error")).to_contain_text("start skviz again")
    app.press("ArrowRight")
    assert app.step == 1


def test_names_are_never_markup(debug, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    model = Model()
    stream = model.stream()
    with stream.region(name):
        stream.kernel("First", vector=8)
        kernel = stream.kernel(name, vector=8, has_entry=False)
        stream.kernel("Last", vector=8)
    app = debug(write_folder(model, tmp_path / "<b>model"))

    app.search("onerror")
    app.click_node(str(kernel))
    expect(app.part("details")).to_contain_text(name)
    app.open_tab("nodes")
    expect(app.page.locator("#grid")).to_contain_text(name)
    assert app.page.locator("img").count() == 0


def test_the_ranks_of_a_folder_are_listed_and_the_odd_one_is_found(serve, visit, tmp_path):
    for rank, blocks in enumerate([8, 8, 4]):
        model = Model()
        model.stream().kernel("Add", vector=blocks)
        write_folder(model, tmp_path / "sk_meta" / f"rank{rank}")
    app = visit(serve(tmp_path / "sk_meta").url)
    expect(app.part("dump-list").get_by_role("link")).to_have_count(3)

    app.page.get_by_text("Group the identical ones").click()
    app.page.get_by_text("Compare the usual group").click()

    expect(app.part("comparison")).to_contain_text("rank2")


def test_a_file_can_be_dropped_onto_an_open_run(debug):
    app = debug("--sample", "small")
    transfer = app.page.evaluate_handle(
        """text => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "graph.txt"));
            return transfer;
        }""",
        sample_path("cycle").read_text(),
    )

    app.page.dispatch_event("#stage", "drop", {"dataTransfer": transfer})

    expect(app.answer).to_contain_text("No setting gives a valid order")


def test_damaged_notes_do_not_keep_a_dump_from_opening(debug, tmp_path):
    app = debug("--sample", "small")
    app.press("m")
    expect(app.page.locator("#tabs")).to_contain_text("Notes 1")
    (notes,) = (tmp_path / "state").rglob("*.sqlite")
    notes.write_text("not a database")

    app.page.reload()

    expect(app.wait_until_loaded().part("info")).to_contain_text("cannot be read")
