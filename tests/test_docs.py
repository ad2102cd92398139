import re
from pathlib import Path

import pytest

from stancegraph.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def snippets(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def test_every_command_is_in_the_manual():
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    names = [command.callback.__name__ for command in app.registered_commands]
    assert [name for name in names if not re.search(rf"`{name}[ `]", manual)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_python_and_cypher_examples_run(demo, tmp_path, monkeypatch):
    (tmp_path / "stancegraph-demo").symlink_to(demo.path)
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in snippets(ROOT / "docs/commands.md", "python") + snippets(ROOT / "docs/graph.md", "python"):
        exec(code.replace("logging.WARNING", "logging.INFO"), names)
    assert "carfreeexampleton" in set(names["tags"]["name"])
    assert 0 < names["active"].num_nodes < names["everyone"].num_nodes
    for cypher in snippets(ROOT / "docs/graph.md", "cypher"):
        assert len(demo.query(cypher))
