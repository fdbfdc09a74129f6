"""Optional dependencies."""

from importlib.util import find_spec

from fastem.errors import FastemError


def require(extra: str, module: str) -> None:
    """Refuse to go on without an extra, and say how to install it."""
    if find_spec(module) is None:
        raise FastemError(f'this needs {module}; in a clone of fastem, run: pip install ".[{extra}]"')
