TWO_GRAPHS = """
graph { name: "main" op { name: "call" subgraph_name: "body" } }
graph { name: "body" op { name: "inner" output_desc { dtype: DT_INT32 layout: "ND" } } }
"""


def test_without_a_mode_it_names_the_best_setting_and_how_to_ask_for_it(skviz):
    lines = skviz("topo", "--sample", "branchy").out.splitlines()
    assert lines[0].startswith("rdfs peaks lowest: ")
    assert lines[0].endswith("the setting that the dump recorded.")
    assert "  atc       --topo_sorting_mode=2" in lines
    assert any("an estimate" in line for line in lines)


def test_the_ranking_agrees_with_each_single_replay(skviz):
    ranking = skviz("topo", "--sample", "branchy", "--no-reverse", "--json").json
    assert len(ranking["settings"]) == 6
    assert ranking["best"] == ranking["settings"][0]
    for row in ranking["settings"]:
        flags = ["--mode", row["mode"], *(["--memory-priority"] if row["memory_priority"] else [])]
        (graph,) = skviz("topo", "--sample", "branchy", *flags, "--json").json["graphs"]
        assert (graph["peak_bytes"], graph["peak_step"]) == (row["peak_bytes"], row["peak_step"])


def test_with_a_mode_it_lists_the_order(skviz):
    lines = skviz("topo", "--sample", "branchy", "--mode", "DFS").out.splitlines()
    assert lines[2].split() == ["0", "301.1", "kB", "0", "B", "image", "(Data)"]


def test_a_cycle_is_a_result_that_names_the_cycle(skviz):
    outcome = skviz("topo", "--sample", "cycle", "--mode", "dfs", "--json")
    (graph,) = outcome.json["graphs"]
    assert (outcome.status, outcome.json["ok"], graph["order"]) == (0, False, None)
    assert "read_cache, attention, residual, write_cache" in outcome.json["notes"][0]


def test_one_graph_can_be_chosen_and_keeps_its_ids_in_the_model(skviz, tmp_path):
    (tmp_path / "model.txt").write_text(TWO_GRAPHS)
    (graph,) = skviz("topo", tmp_path, "--mode", "bfs", "--graph", "body", "--json").json["graphs"]
    assert (graph["parent_node"], graph["ids"]) == ("call", [1])
    assert "no graph 'other'" in skviz("topo", tmp_path, "--graph", "other").refusal


def test_a_model_peaks_with_its_subgraphs(skviz, tmp_path):
    (tmp_path / "model.txt").write_text(TWO_GRAPHS)
    best = skviz("topo", tmp_path, "--json").json["best"]
    assert (best["peak_graph"], best["peak_bytes"]) == ("main", 512)


def test_a_graph_is_found_by_a_part_of_its_name(skviz, tmp_path):
    (tmp_path / "model.txt").write_text(TWO_GRAPHS)
    (graph,) = skviz("topo", tmp_path, "--mode", "bfs", "--graph", "bod", "--json").json["graphs"]
    assert graph["name"] == "body"


def test_each_fault_names_the_settings_that_have_it(skviz):
    notes = skviz("topo", "--sample", "cycle", "--no-reverse", "--json").json["notes"]
    assert [note.partition(":")[0] for note in notes] == [
        "With stable-rdfs",
        "With rdfs",
        "With dfs, bfs, bfs + priority, dfs + priority",
    ]


def test_no_option_is_offered_if_every_setting_is_as_good(skviz, tmp_path):
    (tmp_path / "model.txt").write_text(TWO_GRAPHS)
    out = skviz("topo", tmp_path).out
    assert out.startswith("Every setting peaks at 512 B, and no order does better.")
    assert "The peak is in the graph main." in out
    assert "topo_sorting_mode" not in out
