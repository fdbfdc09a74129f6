"""Enumerates the candidates of the trigger, argument and multiple argument detectors."""

from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from fastem._kernels.common cimport hash_array, hash_t, int_array
from fastem._kernels.hashing cimport Index, expect, find
from fastem._kernels.paths cimport last_step
from fastem._kernels.scene cimport HEAD, TRIGGER, TYPE, Scene, kind_of


def enumerate_words(
    const hash_t[::1] keys, const hash_t[::1] families, const int32_t[::1] sentences,
    const int32_t[:, ::1] entities, Index known, const hash_t[::1] classes, Index known_families,
    const hash_t[::1] family_classes, Index alone,
):
    """The pieces with a class, by their key or else their family, and those classes.

    Only a sentence with an entity, or with a word that makes events `alone`, can hold an event.
    """
    cdef vector[int32_t] words
    cdef vector[hash_t] entries
    cdef Py_ssize_t sentence, entity = 0, before
    cdef int32_t at, number
    cdef hash_t entry
    cdef bint promising
    with nogil:
        for sentence in range(sentences.shape[0] - 1):
            promising, before = False, words.size()
            while entity < entities.shape[0] and entities[entity, 0] < sentences[sentence + 1]:
                promising, entity = True, entity + 1
            for at in range(sentences[sentence], sentences[sentence + 1]):
                expect(known, keys[min(at + 8, keys.shape[0] - 1)])
                expect(known_families, families[min(at + 8, keys.shape[0] - 1)])
                number = find(known, keys[at])
                entry = classes[number] if number >= 0 else 0
                number = -1 if entry else find(known_families, families[at])
                entry = family_classes[number] if number >= 0 else entry
                if entry:
                    words.push_back(at)
                    entries.push_back(entry)
                    promising = promising or find(alone, keys[at]) >= 0
            if not promising:
                words.resize(before)
                entries.resize(before)
    return int_array(words), hash_array(entries)


def enumerate_pairs(Scene scene, const uint8_t[:, ::1] allowed, int longest_path, int reach):
    """Each trigger with each other node of its sentence, as rows of two nodes.

    `allowed` says which pairs of types can be related. A node more than `longest_path` edges away is no
    candidate. Also returned are the triggers that had nodes more than `reach` nodes away, which are left out.
    """
    cdef vector[int32_t] pairs, crowded
    cdef int32_t trigger, node, low, high
    with nogil:
        for trigger in range(<int32_t>scene.nodes.shape[0]):
            if kind_of(scene, trigger) != TRIGGER:
                continue
            scene.visit(scene.nodes[trigger, HEAD])
            low, high = max(scene.first_node, trigger - reach), min(scene.end_node, trigger + reach + 1)
            if high - low < scene.end_node - scene.first_node:
                crowded.push_back(trigger)
            for node in range(low, high):
                if (
                    node != trigger and allowed[scene.nodes[trigger, TYPE], scene.nodes[node, TYPE]]
                    and last_step(scene.paths, scene.nodes[trigger, HEAD], scene.nodes[node, HEAD]).distance
                    <= longest_path
                ):
                    pairs.push_back(trigger)
                    pairs.push_back(node)
    return int_array(pairs).reshape(-1, 2), int_array(crowded)


cdef struct Subset:
    hash_t signature
    int32_t parent  # the subset without the last link
    int32_t link  # the last link
    int32_t size


def enumerate_structures(
    const int32_t[::1] triggers, const hash_t[::1] trigger_keys, const int32_t[::1] first_link,
    const hash_t[::1] link_keys, Index signatures, const uint8_t[::1] complete, int width, int limit,
):
    """Every subset of a trigger's links that makes a known structure, smallest first.

    A subset's signature is the sum of its trigger's key and its links' keys. `signatures` holds those of the
    known structures and of all their parts, and `complete` tells the former. A row of the result is a trigger
    and `width` links, padded with -1. Also returned are the triggers with over `limit` subsets, where
    enumeration stopped.
    """
    cdef vector[int32_t] rows, crowded
    cdef vector[Subset] subsets
    cdef Subset subset
    cdef Py_ssize_t i
    cdef int32_t trigger, at, link, number
    cdef size_t row
    with nogil:
        for i in range(triggers.shape[0]):
            trigger, at = triggers[i], 0
            subsets.clear()
            if find(signatures, trigger_keys[i]) >= 0:
                subsets.push_back(Subset(trigger_keys[i], -1, first_link[trigger] - 1, 0))
            while at < <int32_t>subsets.size():
                if at == limit:
                    crowded.push_back(trigger)
                    break
                subset = subsets[at]
                for link in range(subset.link + 1, first_link[trigger + 1] if subset.size < width else 0):
                    if find(signatures, subset.signature + link_keys[link]) >= 0 and <int>subsets.size() <= limit:
                        subsets.push_back(Subset(subset.signature + link_keys[link], at, link, subset.size + 1))
                number = find(signatures, subset.signature)
                if complete[number]:
                    row = rows.size()
                    rows.resize(row + 1 + width, -1)
                    rows[row] = trigger
                    while subset.size:
                        rows[row + subset.size] = subset.link
                        subset = subsets[subset.parent]
                at += 1
    return int_array(rows).reshape(-1, 1 + width), int_array(crowded)
