import dataclasses
import inspect
import re
from importlib import import_module
from urllib.parse import urlsplit

import click
import pytest

import fastem
from fastem.cli import COMMANDS, main
from tests.docs.pages import PAGES, ROOT, anchors, links

REFERENCE = (ROOT / "docs" / "reference.md").read_text("utf-8")
ROWS = [line.strip("|").split("|") for line in REFERENCE.splitlines() if line.startswith("|")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    broken = []
    for link in map(urlsplit, links(page)):
        target = page.parent / link.path if link.path else page
        if not link.scheme and not (
            target.exists() and (not link.fragment or link.fragment in anchors(target))
        ):
            broken.append(link.geturl())
    assert broken == []


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= set(links(PAGES[0]))


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_the_options_of(name):
    command = main.get_command(click.Context(main), name)
    options = [option for option in command.params if isinstance(option, click.Option)]
    cells = [row[0] for row in ROWS if name in row[1].strip().split(", ")]
    assert re.search(rf"^\| `fastem {name}[ `]", REFERENCE, re.MULTILINE)
    assert set(re.findall(r"`(-[\w-]+)", "".join(cells))) >= {
        flag for option in options for flag in option.opts + option.secondary_opts
    }


def listed_parameters(call):
    found = re.search(rf"^\| `{re.escape(call)}\((.*?)\)`", REFERENCE, re.MULTILINE)
    return set(found[1].split(", ")) if found else None


@pytest.mark.parametrize("name", fastem.__all__)
def test_the_reference_has_the_public_name(name):
    item = getattr(fastem, name)
    assert re.search(rf"`fastem\.{name}\b", REFERENCE)
    if inspect.isfunction(item):
        assert listed_parameters(f"fastem.{name}") >= set(inspect.signature(item).parameters)
    elif dataclasses.is_dataclass(item):
        (row,) = (row for row in ROWS if row[0].strip() == f"`fastem.{name}`")
        assert re.findall(r"`(\w+)`", row[1]) == [field.name for field in dataclasses.fields(item)]


def test_the_reference_has_the_methods_of_a_model():
    methods = inspect.getmembers(fastem.Model, inspect.isfunction)
    calls = {f"model.{name}": method for name, method in methods if not name.startswith("_")}
    for call, method in (calls | {"model": fastem.Model.__call__}).items():
        assert listed_parameters(call) >= set(inspect.signature(method).parameters) - {"self"}


@pytest.mark.parametrize("module", ["formats", "corpora", "evaluation", "bulk"])
def test_the_reference_has_the_names_in(module):
    names = set(import_module(f"fastem.{module}").__all__) - set(fastem.__all__)
    assert names <= set(re.findall(r"`(\w+)`", REFERENCE))
