"""The speed suite: ``python -m benchmarks.speed``."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads of NumPy's would count as CPU time
