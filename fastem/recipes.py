"""Recipes: the templates and settings that training uses, kept as data beside the code that reads them."""

import tomllib
from importlib.resources import files
from typing import Any


def read_recipe(package: str) -> dict[str, Any]:
    """The ``recipe.toml`` of one of fastem's packages."""
    return tomllib.loads(files(package).joinpath("recipe.toml").read_text("utf-8"))
