import json

import pytest

from skviz.samples import sample_path
from skviz.superkernel import load
from tests.superkernel.folders import GRAPH, copy_of_small

SMALL = load(sample_path("small"))


@pytest.fixture
def folder(tmp_path):
    return copy_of_small(tmp_path)


def test_every_option_is_kept_as_json_text_without_a_pid_or_an_address(folder):
    graph = json.loads((folder / GRAPH).read_text())
    graph["options"] = {
        "dcci_disable_on_kernel": {"value": [f"static_kernel_Add_{'ab' * 32}_4711_d0"]},
        "aggressive_opt_strategies": {"value": {"eventBreakerBypass": 1}},
        "opt_extend_option": {"value": {"k": ["a", "b"]}},
        "brand_new": "at 0xaaab20000000",
    }
    (folder / GRAPH).write_text(json.dumps(graph))

    assert load(folder).recorded_options == {
        "dcci_disable_on_kernel": f'["static_kernel_Add_{"ab" * 32}_.*_d0"]',
        "aggressive_opt_strategies.eventBreakerBypass": "1",
        "opt_extend_option": '{"k": ["a", "b"]}',
        "brand_new": '"at 0x…"',
    }


@pytest.mark.parametrize("odd", [None, 7, "x", [1], {"a": []}])
def test_a_field_that_decides_nothing_never_refuses_the_graph(folder, odd):
    graph = json.loads((folder / GRAPH).read_text())
    graph["modelId"] = graph["options"]["inner_options"] = graph["options"]["early_start"] = odd
    for node in (node for stream in graph["streams"] for node in stream["nodes"]):
        task = node["taskInfo"][0]
        task["streamId"] = odd
        task.get("kernelParams", {}).update(kernelTypeInt=odd, taskRatio=odd)
        node.update({} if node.get("isScopeNode") else {"scopeName": odd})
    (folder / GRAPH).write_text(json.dumps(graph))

    assert load(folder).nodes == SMALL.nodes
