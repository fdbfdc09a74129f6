from fastem._kernels.features import Features
from fastem._kernels.scene import Scene
from fastem.arrays import Hashes, Ints

TRIGGER_PLACES: dict[str, tuple[str, ...]]
ARGUMENT_PLACES: dict[str, tuple[str, ...]]
EVENT_PLACES: dict[str, tuple[str, ...]]

class Links:
    def __init__(self, rows: Ints, first: Ints, roles: Hashes) -> None: ...

def describe_triggers(scene: Scene, features: Features, words: Ints, classes: Hashes) -> None: ...
def describe_arguments(scene: Scene, features: Features, pairs: Ints) -> None: ...
def describe_events(
    scene: Scene, features: Features, links: Links, structures: Ints, cues: Hashes | None = None
) -> None: ...
