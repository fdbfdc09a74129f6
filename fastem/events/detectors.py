"""EventMine's four detectors. Each enumerates candidates in the same way for training and for prediction."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fastem._kernels import detectors as kernels
from fastem._kernels.candidates import enumerate_pairs, enumerate_structures
from fastem._kernels.features import Features
from fastem._kernels.graph import Graph
from fastem._kernels.scene import Scene
from fastem.arrays import Floats, Hashes, Ints, Mask, ints
from fastem.events.dictionary import Dictionary, TriggerDictionary
from fastem.events.pieces import Pieces
from fastem.events.schema import TRIGGER, Schema
from fastem.learning import classifier
from fastem.storage import Tree

HEAD, FIRST, LAST, TYPE = range(4)
"""The columns of a node."""
SOURCE, TARGET, ROLE = range(3)
"""The columns of a link."""

MAX_REACH = 128
"""Nodes on either side of a trigger that can be its arguments."""
MAX_STRUCTURES = 4096
"""Combinations of arguments tried for one trigger."""

PLACES = {
    "trigger": kernels.TRIGGER_PLACES,
    "argument": kernels.ARGUMENT_PLACES,
    "structure": kernels.EVENT_PLACES,
    "hedge": kernels.EVENT_PLACES,
}


@dataclass
class Context:
    """A parsed batch, and the parts of a model that decide what its candidates are."""

    pieces: Pieces
    graph: Graph
    schema: Schema
    triggers: TriggerDictionary
    cues: Dictionary
    settings: Tree


class Nodes:
    """Given entities, predicted spans and triggers, sorted by their head piece."""

    def __init__(self, context: Context, rows: Ints, entities: Ints, margins: Floats) -> None:
        order = np.argsort(rows[:, HEAD], kind="stable")
        self.rows, self.margins = ints(rows[order]), margins[order]
        self.entities = entities[order]
        """Each node's index among the given entities, or -1."""
        self.heads, self.types = self.rows[:, HEAD], self.rows[:, TYPE]
        likely = self.margins >= context.settings["likely"]
        self.scene = Scene(context.graph, self.rows, context.schema.table, likely.view(np.uint8))


class Detector:
    """A detector's candidates in one batch."""

    name: str
    labels: list[str]
    heads: Ints
    """The piece that triggers each candidate."""
    allowed: Mask | None = None
    """The labels that the schema allows each candidate."""
    prior: Floats | float = 0.0
    """What the earlier detectors add to each margin."""

    def describe(self, features: Features) -> None:
        """Send each candidate's features."""
        raise NotImplementedError

    def margins(self, scores: Floats) -> Floats:
        """Each label's margin, given the scores of NONE and of the labels."""
        return np.asarray(classifier.margins(scores, self.allowed) + self.prior, np.float32)

    def settle(self, margins: Floats, kept: Mask) -> Mask:
        """The labels that stay, of those that passed the threshold."""
        return kept


class TriggerDetector(Detector):
    """Candidates are the words in the dictionary, and labels are the types of triggers and of spans."""

    name = "trigger"

    def __init__(self, context: Context, words: Ints) -> None:
        self.context, self.heads, self.labels = context, words, context.schema.predicted
        pieces = context.pieces
        heads = context.graph.span_heads(ints(pieces.entity_spans[:, 0]), ints(pieces.entity_spans[:, 1]))
        rows = np.column_stack([heads, pieces.entity_spans, pieces.entity_types])
        self.given = Nodes(context, rows, ints(np.arange(len(rows))), np.zeros(len(rows), np.float32))

    def describe(self, features: Features) -> None:
        classes = self.context.triggers.entries(self.context.pieces, self.heads)
        kernels.describe_triggers(self.given.scene, features, self.heads, classes)

    def margins(self, scores: Floats) -> Floats:
        """A wide type has more examples and so detects better, but its best narrow one gives the name."""
        found, rows = super().margins(scores), np.arange(len(scores))
        for general, specials in self.context.schema.rivals.items():
            best = specials[scores[:, 1 + specials].argmax(axis=1)]
            wide, narrow = found[:, general].copy(), found[rows, best]
            named = (scores[rows, 1 + best] > self.context.settings["narrow"]) | (narrow >= wide)
            found[rows, best] = np.where(named, np.maximum(wide, narrow), -np.inf)
            found[named, general] = -np.inf
        return found

    def settle(self, margins: Floats, kept: Mask) -> Mask:
        """Keep the best label and its companions."""
        return np.asarray(kept & self.context.schema.companions[margins.argmax(axis=1)])

    def nodes(self, margins: Floats, kept: Mask) -> Nodes:
        """The given entities, and a node for each label kept."""
        candidates, labels = np.nonzero(kept)
        heads = self.heads[candidates]
        rows = np.column_stack([heads, heads, heads, labels + len(self.context.schema.given)])
        return Nodes(
            self.context,
            np.concatenate([self.given.rows, rows]),
            np.concatenate([self.given.entities, np.full(len(rows), -1, np.int32)]),
            np.concatenate([self.given.margins, margins[kept]]),
        )


class NodeDetector(Detector):
    """A detector whose candidates are made of nodes."""

    nodes: Nodes

    def participants(self) -> Ints:
        """A row of nodes for each candidate, its trigger first. The trigger also pads the row."""
        raise NotImplementedError


class ArgumentDetector(NodeDetector):
    """Candidates are pairs of a trigger and another node, and labels are roles."""

    name = "argument"

    def __init__(self, context: Context, nodes: Nodes) -> None:
        schema, self.nodes, self.labels = context.schema, nodes, context.schema.roles
        self.pairs, crowded = enumerate_pairs(
            nodes.scene, schema.allowed_pairs, context.settings["longest_path"], MAX_REACH
        )
        context.pieces.warn(
            nodes.heads[crowded], f"only the {MAX_REACH} mentions on each side of a trigger were tried"
        )
        self.heads = nodes.heads[self.pairs[:, SOURCE]]
        types = nodes.types[self.pairs]
        self.allowed = schema.allowed_roles[types[:, SOURCE], types[:, TARGET]]

    def describe(self, features: Features) -> None:
        kernels.describe_arguments(self.nodes.scene, features, self.pairs)

    def participants(self) -> Ints:
        return self.pairs

    def links(self, margins: Floats, kept: Mask) -> tuple[Ints, Floats]:
        """A link for each role kept, and its margin."""
        candidates, roles = np.nonzero(kept)
        return ints(np.column_stack([self.pairs[candidates], roles])), margins[kept]


class StructureDetector(NodeDetector):
    """The multiple argument detector. Candidates are a trigger with a combination of its links."""

    name = "structure"

    def __init__(self, context: Context, nodes: Nodes, links: Ints, link_margins: Floats) -> None:
        schema, settings = context.schema, context.settings
        self.nodes, self.links, self.labels = nodes, links, schema.event_groups
        first = ints(links[:, SOURCE].searchsorted(np.arange(len(nodes.rows) + 1)))
        self.kernel_links = kernels.Links(links, first, schema.role_hashes)
        is_trigger = schema.kinds[nodes.types] == TRIGGER
        triggers = ints(np.flatnonzero(is_trigger))
        self.rows, crowded = enumerate_structures(
            triggers,
            schema.table[nodes.types[triggers], 1],
            first,
            schema.slot_keys[links[:, ROLE], ints(is_trigger[links[:, TARGET]])],
            schema.signatures,
            schema.complete,
            schema.width,
            MAX_STRUCTURES,
        )
        context.pieces.warn(
            nodes.heads[crowded], f"only {MAX_STRUCTURES} combinations of a trigger's arguments were tried"
        )
        self.triggers, self.members = self.rows[:, 0], self.rows[:, 1:]
        self.heads = nodes.heads[self.triggers]
        self.allowed = schema.membership[nodes.types[self.triggers]]
        # One doubtful part sinks an event, however sure the rest are, so doubt weighs more than confidence.
        own, doubts = nodes.margins[self.triggers], np.minimum(nodes.margins, 0)
        weakest = np.append(link_margins, np.inf)[self.members].min(axis=1)
        weakest = np.where(np.isinf(weakest), own, weakest)
        prior = (
            settings["trigger_weight"] * np.minimum(own, 1)
            + settings["argument_weight"] * np.minimum(weakest, 1)
            + settings["trigger_doubt"] * doubts[self.triggers]
            + settings["argument_doubt"] * np.minimum(weakest, 0)
            + settings["target_doubt"] * np.append(doubts[links[:, TARGET]], 0)[self.members].min(axis=1)
        )
        self.prior = np.asarray(prior[:, None], np.float32)

    def describe(self, features: Features) -> None:
        kernels.describe_events(self.nodes.scene, features, self.kernel_links, self.rows)

    def participants(self) -> Ints:
        targets = np.append(self.links[:, TARGET], 0)[self.members]
        return ints(np.column_stack([self.triggers, np.where(self.members < 0, self.rows[:, :1], targets)]))


class HedgeDetector(NodeDetector):
    """Candidates are the structures accepted, and labels are modifiers such as Negation."""

    name = "hedge"

    def __init__(self, context: Context, structures: StructureDetector, accepted: Ints) -> None:
        self.structures, self.accepted, self.labels = structures, accepted, context.schema.modifiers
        self.nodes, self.heads = structures.nodes, structures.heads[accepted]
        self._cues: Hashes = context.cues.classes(context.pieces.keys)

    def describe(self, features: Features) -> None:
        structures = self.structures
        kernels.describe_events(
            structures.nodes.scene,
            features,
            structures.kernel_links,
            structures.rows[self.accepted],
            self._cues,
        )

    def participants(self) -> Ints:
        return self.structures.participants()[self.accepted]


Judge = Callable[[Detector], tuple[Floats, Mask]]
"""Gives each candidate's margin for each label, and says which labels go on to the next detector."""


@dataclass
class Detected:
    """The structures accepted in a batch."""

    nodes: Nodes
    links: Ints
    structures: Ints
    """Rows of a trigger and its links, padded with -1."""
    margins: Floats
    modifiers: Mask


def detect(context: Context, words: Ints, judge: Judge) -> Detected:
    """Run the four detectors, starting from the candidate words."""
    triggers = TriggerDetector(context, words)
    nodes = triggers.nodes(*judge(triggers))
    arguments = ArgumentDetector(context, nodes)
    structures = StructureDetector(context, nodes, *arguments.links(*judge(arguments)))
    margins, kept = judge(structures)
    accepted = ints(np.nonzero(kept)[0])
    modifiers = judge(HedgeDetector(context, structures, accepted))[1]
    return Detected(nodes, structures.links, structures.rows[accepted], margins[kept], modifiers)
