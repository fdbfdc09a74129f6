from fastem._kernels.scoring import Sink
from fastem._kernels.templates import Templates
from fastem.arrays import Hashes

class Features:
    def __init__(
        self, templates: Templates, sink: Sink, domains: Hashes | None = None, advice: Hashes | None = None
    ) -> None: ...
