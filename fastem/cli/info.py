"""``fastem info``."""

from __future__ import annotations

import json
import textwrap

import click

import fastem


@click.command()
@click.argument("path", required=False, metavar="[MODEL]")
@click.option("-m", "--model", metavar="MODEL", help="The same as the argument.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def info(path: str | None, model: str | None, as_json: bool) -> None:
    """Describe a model, by default the bundled one."""
    facts = fastem.load(path or model).info()
    if as_json:
        click.echo(json.dumps(facts, indent=1))
        return
    for name, value in facts.items():
        if name.endswith("corpora"):
            value = {
                c["name"]: ", ".join(filter(None, [f"{c['documents']} documents", c["licence"]]))
                for c in value
            }
        if isinstance(value, dict):
            value = [f"{key} ({item})" for key, item in value.items()]
        if value:
            text = value if isinstance(value, str) else ", ".join(value)
            line = f"{name.replace('_', ' ').capitalize()}: {text}"
            click.echo(textwrap.fill(line, 100, subsequent_indent="  ", break_on_hyphens=False))
