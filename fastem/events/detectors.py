"""EventMine's four detectors. Each enumerates candidates in the same way for training and for prediction."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fastem._kernels import detectors as kernels
from fastem._kernels.candidates import enumerate_pairs, enumerate_structures
from fastem._kernels.evidence import gather, priors
from fastem._kernels.features import Features
from fastem._kernels.graph import Graph
from fastem._kernels.margins import margins as label_margins
from fastem._kernels.margins import prefer_narrow, standings
from fastem._kernels.scene import Scene
from fastem.arrays import Floats, Hashes, Ints, Mask, ints, rows_of
from fastem.events.dictionary import Candidates, Dictionary, TriggerDictionary
from fastem.events.pieces import Pieces
from fastem.events.schema import TRIGGER, Schema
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

    def __init__(self, context: Context, rows: Ints, entities: Ints, standings: Floats) -> None:
        order = rows[:, HEAD].argsort(kind="stable")
        self.rows, self.standings = rows.take(order, axis=0), standings.take(order, axis=0)
        """Each node's margin, its type's own score, and that score's lead. A given entity has zeros."""
        self.margins = self.standings[:, 0].copy()
        self.entities = entities.take(order)
        """Each node's index among the given entities, or -1."""
        self.heads, self.types = self.rows[:, HEAD], self.rows[:, TYPE]
        likely = self.margins >= context.settings["likely"]
        self.scene = Scene(context.graph, self.rows, context.schema.table, likely)


class Detector:
    """A detector's candidates in one batch."""

    name: str
    labels: list[str]
    heads: Ints
    """The piece that triggers each candidate."""
    allowed: Mask | None = None
    """The labels that the schema allows each candidate."""
    prior: Floats | None = None
    """What the earlier detectors add to each margin."""

    def describe(self, features: Features) -> None:
        """Send each candidate's features."""
        raise NotImplementedError

    def margins(self, scores: Floats) -> Floats:
        """Each label's margin, given the scores of NONE and of the labels."""
        return label_margins(scores, self.allowed, self.prior)

    def settle(self, margins: Floats, kept: Mask) -> Mask:
        """The labels that stay, of those that passed the threshold."""
        return kept


class TriggerDetector(Detector):
    """Candidates are the words in the dictionary, and labels are the types of triggers and of spans."""

    name = "trigger"

    def __init__(self, context: Context, candidates: Candidates) -> None:
        self.context, self.candidates, self.heads = context, candidates, candidates.words
        self.labels, pieces = context.schema.predicted, context.pieces
        firsts, lasts = pieces.entity_spans.T.copy()
        rows = rows_of(context.graph.span_heads(firsts, lasts), firsts, lasts, pieces.entity_types)
        self.given = Nodes(
            context, rows, np.arange(len(rows), dtype=np.int32), np.zeros((len(rows), 3), np.float32)
        )

    def describe(self, features: Features) -> None:
        kernels.describe_triggers(self.given.scene, features, *self.candidates)

    def margins(self, scores: Floats) -> Floats:
        self._scores, found = scores, super().margins(scores)
        prefer_narrow(found, scores, self.context.schema.rivals, self.context.settings["narrow"])
        return found

    def settle(self, margins: Floats, kept: Mask) -> Mask:
        """Keep the best label and its companions."""
        return np.asarray(kept & self.context.schema.companions.take(margins.argmax(axis=1), axis=0))

    def nodes(self, margins: Floats, kept: Mask) -> Nodes:
        """The given entities, and a node for each label kept."""
        candidates, labels = map(ints, kept.nonzero())
        heads = self.heads.take(candidates)
        rows = rows_of(heads, heads, heads, labels + len(self.context.schema.given))
        return Nodes(
            self.context,
            np.concatenate([self.given.rows, rows]),
            np.concatenate([self.given.entities, np.full(len(rows), -1, np.int32)]),
            np.concatenate([self.given.standings, standings(self._scores, margins, candidates, labels)]),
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
        candidates, roles = kept.nonzero()
        return rows_of(*self.pairs.take(candidates, axis=0).T, roles), margins[kept]


class StructureDetector(NodeDetector):
    """The multiple argument detector. Candidates are a trigger with a combination of its links."""

    name = "structure"

    def __init__(self, context: Context, nodes: Nodes, links: Ints, link_margins: Floats) -> None:
        schema = context.schema
        self.nodes, self.links, self.labels = nodes, links, schema.event_groups
        first = ints(links[:, SOURCE].searchsorted(np.arange(len(nodes.rows) + 1)))
        self._first, self._link_margins = first, link_margins
        self.kernel_links = kernels.Links(links, first, schema.role_hashes)
        is_trigger = self.is_trigger = ints(schema.kinds[nodes.types] == TRIGGER)
        triggers = ints(is_trigger.nonzero()[0])
        self.rows, crowded = enumerate_structures(
            triggers,
            schema.table[nodes.types[triggers], 1],
            first,
            schema.slot_keys[links[:, ROLE], is_trigger[links[:, TARGET]]],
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
        self.prior = priors(self.rows, links, link_margins, nodes.margins, context.settings)

    def evidence(self, accepted: Ints, margins: Floats) -> Floats:
        """What the ranker knows of these candidates, which have these margins."""
        assert self.prior is not None
        rows, own, links = self.rows[accepted], margins - self.prior[accepted], self.links
        return gather(
            rows, margins, own, links, self._link_margins, self._first, self.nodes.standings, self.is_trigger
        )

    def describe(self, features: Features) -> None:
        kernels.describe_events(self.nodes.scene, features, self.kernel_links, self.rows)

    def participants(self) -> Ints:
        targets = np.append(self.links[:, TARGET], np.int32(0))[self.members]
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
