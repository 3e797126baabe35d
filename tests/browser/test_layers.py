from playwright.sync_api import expect


def test_an_odd_layer_says_how_it_differs_and_a_click_goes_there(debug):
    decoder = debug("--sample", "decoder")
    decoder.open_tab("layers")

    decoder.part("layer-matrix").get_by_text("MoeGatingTopK has no").first.click()

    expect(decoder.part("details")).to_contain_text("MoeGatingTopK")
    expect(decoder.part("typical-layer")).to_contain_text("MlaPrologV3")
    assert len(decoder.nodes_with("chosen")) == 1


def test_with_a_profile_each_layer_has_its_time(debug):
    timed = debug("--sample", "timed")
    timed.open_tab("layers")

    timed.part("layers").get_by_label("Measured time").click()
    timed.part("layer-times").locator("i.timed").first.click()

    expect(timed.part("details")).to_contain_text("AddRmsNorm")
    expect(timed.part("layer-times").locator(".layer-row:visible")).to_have_count(8)


def test_a_model_without_repeats_has_no_such_tab(debug):
    expect(debug("--sample", "small").page.locator("#tabs")).not_to_contain_text("Layers")


def test_letting_a_loser_win_keeps_the_step_and_says_what_followed(debug):
    small = debug("--sample", "small", "--heap", "custom")
    small.press("Home", "c")
    step, (winner,) = small.step, small.nodes_with("now")

    small.page.get_by_text("Let it win").first.click()

    expect(small.part("experiment")).to_contain_text("changed")
    expect(small.page.locator("#inspector")).to_contain_text("You let it win")
    expect(small.part("frontier")).to_contain_text("win whenever it is a candidate")
    small.expect_step(step)
    assert small.nodes_with("now") != {winner}


def test_switching_heaps_counts_the_neighbours_that_can_overlap(debug):
    decoder = debug("--sample", "decoder", "--heap", "id")
    expect(decoder.part("experiment")).to_contain_text("0 pairs of neighbours, was 8")
