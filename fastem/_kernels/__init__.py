"""Compiled kernels. Their sources are in ``src/fastem/_kernels``."""
