"""Documents to and from files. Each format is one module, listed in ``registry``."""

from fastem.formats.converting import convert
from fastem.formats.reading import read, read_predictions
from fastem.formats.registry import READABLE, WRITABLE
from fastem.formats.writing import write

__all__ = ["READABLE", "WRITABLE", "convert", "read", "read_predictions", "write"]
