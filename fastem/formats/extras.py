"""Optional dependencies."""

from importlib.util import find_spec

from fastem.errors import FastemError


def require(extra: str, *modules: str) -> None:
    """Refuse to go on without an extra, and say how to install it."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise FastemError(
            f'this needs {", ".join(missing)}; run: pip install "fastem[{extra}]" '
            f'(or in a clone of fastem: pip install ".[{extra}]")'
        )
