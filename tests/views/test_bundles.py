from graphlib import CycleError

import pytest

from skviz.views import bundles


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    def of(**sources):
        (tmp_path / "js").mkdir()
        for name, source in sources.items():
            (tmp_path / "js" / f"{name}.js").write_text(source)
        return bundles.script("main.js")

    monkeypatch.setattr(bundles, "ASSETS", tmp_path)
    return of


def test_each_module_comes_once_and_before_those_that_import_it(bundle):
    script = bundle(
        main='import { walk } from "./b.js";\nimport {\n  ONE,\n} from "./a.js";\nwalk(ONE);\n',
        b='import { ONE } from "./a.js";\nexport async function* walk() {}\n',
        a="export const ONE = 1;\nconst hidden = 2;\n",
        unused="const unused = 3;\n",
    )

    parts = ["const ONE = 1", "return { ONE }", "async function* walk", "walk(ONE)"]
    assert [script.count(part) for part in parts] == [1] * 4
    assert sorted(parts, key=script.index) == parts
    assert not any(word in script for word in ("import", "export", "unused"))


def test_modules_may_not_import_each_other(bundle):
    with pytest.raises(CycleError):
        bundle(main='import { a } from "./a.js";\n', a='import { b } from "./main.js";\n')
