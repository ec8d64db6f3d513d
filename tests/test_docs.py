"""The examples in the README and docs/ run, and their links lead somewhere."""

import os
import pkgutil
import re
import shlex
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest
from markdown_it import MarkdownIt

from cedl_core import cli
from cedl_core.dashboard.runtime import server
from cedl_core.runtime.progress import silent
from cedl_core.text.embeddings.encoder import encoder_folder
from tests.drafts.mock_server import mock_server

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
OLLAMA = "http://localhost:11434"
JUNE = "id,text\nJ1,My parcel is a week late\nJ2,You charged my card twice\n"


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page):
    """In the page's order: each Python block as a string, each `cedl` command as a list."""
    for block in parse(page):
        if block.type == "fence" and block.info == "python":
            yield "\n" * (block.map[0] + 1) + block.content  # Tracebacks give the page's lines.
        elif block.type == "fence":
            lines = block.content.replace("\\\n", " ").splitlines()
            yield from (shlex.split(line)[1:] for line in lines if re.match(r"cedl( |$)", line))


@pytest.fixture
def project_folder(tmp_path, monkeypatch):
    """The samples, and the files that the examples expect the reader to have."""
    samples = shutil.copytree(ROOT / "sample_corpora", tmp_path / "sample_corpora")
    (tmp_path / "june.csv").write_text(JUNE, encoding="utf-8")
    (tmp_path / "codes.csv").write_text("name\nDelivery\nReturns\nPayment\n", encoding="utf-8")
    shutil.copy(samples / "support_tickets.csv", tmp_path / "answers.csv")
    for name in ("parts", "course"):
        (tmp_path / name).mkdir()
        shutil.copy(samples / "support_tickets.csv", tmp_path / name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_server(monkeypatch):
    """A command that serves stops short of listening. browser/test_nginx.py runs one for real."""
    monkeypatch.setattr(server, "streamlit", Mock())
    monkeypatch.setattr(os, "environ", os.environ.copy())


@pytest.fixture
def scheduler():
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, processes=False, **options) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def model_server():
    with mock_server() as mock:
        yield mock.address


@pytest.fixture
def encoder():
    """The built-in one stands in for a model of half a gigabyte."""
    return str(encoder_folder(silent))


@pytest.mark.parametrize("page", [p for p in PAGES if list(examples(p))], ids=lambda p: p.name)
@pytest.mark.usefixtures("project_folder", "no_server")
def test_the_examples_run(page, request, model_server):
    names = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(compile(example.replace(OLLAMA, model_server), str(page), "exec"), names)
            continue
        example = [word.replace(OLLAMA, model_server) for word in example]
        for stand_in in ("scheduler", "encoder"):
            if f"--{stand_in}" in example:
                example[example.index(f"--{stand_in}") + 1] = request.getfixturevalue(stand_in)
        assert cli.main(example) == 0, shlex.join(example)


def test_the_full_names_in_the_text_exist():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = set(re.findall(r"`(?:with )?(cedl_core(?:\.\w+)+)", text))
    assert names
    assert all(pkgutil.resolve_name(name) for name in names)


def anchors(page):
    """As GitHub makes them from headings."""
    tokens = parse(page)
    headings = (tokens[i + 1].content for i, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def local_links(page):
    for token in parse(page):
        for child in token.children or ():
            address = child.attrGet("href") or child.attrGet("src")
            if address and "://" not in address:
                name, _, anchor = address.partition("#")
                yield (page.parent / name).resolve() if name else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in local_links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in local_links(PAGES[0])}
