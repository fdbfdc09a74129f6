"""Text as people save it gives the events of the clean text, at its own offsets."""

import textwrap
import unicodedata

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import fastem
from fastem.cli import main
from fastem.syntax.batch import Batch
from fastem.syntax.characters import normalise

TITLE = "Interleukin-4 inhibits the phosphorylation of STAT1 and the expression of c-Jun in human monocytes"
BODY = (
    "We studied monocytes from patients with Sjögren's syndrome. Interleukin-4 did not induce "
    "phosphorylation of STAT1, and TNF-alpha up-regulated the expression of c-Jun. TRAF2 binds to CD40, "
    "which may activate NF-kappaB."
)
CLEAN = f"{TITLE}\n\n{BODY}\n"
SAVED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "non-breaking spaces": CLEAN.replace(" ", "\u00a0"),
    "thin spaces": CLEAN.replace(" ", "\u2009"),
    "hyphens": CLEAN.replace("-", "\u2011"),
    "Greek": CLEAN.replace("kappa", "κ").replace("alpha", "α"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "capitals": CLEAN.replace(TITLE, TITLE.upper()),
    "wrapped capitals": f"{textwrap.fill(TITLE.upper(), 60)}\n\n{textwrap.fill(BODY, 60)}",
    **{f"wrapped at {n}": f"{textwrap.fill(TITLE, n)}\n\n{textwrap.fill(BODY, n)}" for n in (40, 60, 72, 80)},
}


def content(document, item):
    """An entity or event, by the words at its offsets."""
    span = getattr(item, "trigger", item)
    assert span.text == document.text[span.start : span.end]
    arguments = [(a.role, content(document, a.target)) for a in getattr(item, "arguments", ())]
    return item.type, normalise(span.text).lower(), arguments, getattr(item, "modifiers", ())


@pytest.mark.parametrize("name", SAVED)
def test_the_events_are_those_of_the_clean_text(bundled, name):
    clean, saved = bundled(CLEAN), bundled(SAVED[name])
    assert len(clean.events) > 6
    assert saved.text == SAVED[name]
    assert [content(saved, e) for e in saved.events] == [content(clean, e) for e in clean.events]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("C-MYC BINDS P53 IN A NF-KAPPAB COMPLEX", "c-myc binds p53 in a NF-kappaB complex"),
        ("INHIBITION OF p53 BY PROTEIN KINASE A", "Inhibition of p53 by protein kinase A"),
        ("ZORK INDUCES NOTCH1. So Zork acts on Notch1.", "Zork induces Notch1. So Zork acts on Notch1."),
        ("TRAF2, CD40, STAT1 and WAS", None),
        ("TRAF2, CD40, STAT1, JAK2", None),
        ("GGGACTTTCC AGGTTTCA GGTACC", None),
        ("It binds. (ABSTRACT TRUNCATED AT 250 WORDS)", None),
        ("RESULTS", None),
    ],
)
def test_only_sentences_in_capitals_are_read_in_another_case(typed, read):
    assert Batch.from_texts([typed]).text == f"{read or typed}\n"


@given(
    st.lists(
        st.lists(st.sampled_from("OF BINDING İİİİİİİ ß ŉ ǅ A P53 C- . ( of Κ \n".split(" "))).map(" ".join)
    )
)
def test_reading_capitals_moves_nothing_and_ignores_the_rest_of_the_batch(texts):
    batch = Batch.from_texts(texts)
    assert batch.text == "".join(Batch.from_texts([text]).text for text in texts)
    assert len(batch.text) == sum(len(text) + 1 for text in texts)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("start", [4, 6])
def test_offsets_may_count_either_line_ending_whichever_the_text_has(tmp_path, ending, start):
    text = "a\nb\nIL-4\n".replace("\n", ending)
    (tmp_path / "d.txt").write_bytes(text.encode())
    (tmp_path / "d.ann").write_text(f"T1\tX 0 1\ta\nT2\tX {start} {start + 4}\tIL-4\n")
    spans = [(e.start, e.end) for e in next(fastem.read(tmp_path)).entities]
    assert spans == [(0, 1), (text.index("IL-4"), text.index("IL-4") + 4)]


@pytest.mark.parametrize(("start", "cause"), [(7, "bytes of UTF-8"), (4, "units of UTF-16"), (1, "edited")])
def test_a_mismatch_names_its_cause(tmp_path, start, cause):
    (tmp_path / "d.txt").write_bytes("𝛼κ IL-4 binds".encode())
    (tmp_path / "d.ann").write_text(f"T1\tX {start} {start + 4}\tIL-4\n")
    with pytest.raises(fastem.FormatError, match=rf"d\.ann:1: .*starts at 3.*{cause}"):
        list(fastem.read(tmp_path))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("annotated", [False, True])
def test_another_encoding_must_be_named(tmp_path, encoding, annotated):
    (tmp_path / "d.txt").write_bytes(CLEAN.encode(encoding))
    if annotated:
        (tmp_path / "d.ann").write_bytes("".encode(encoding))
    refused = CliRunner().invoke(main, ["convert", str(tmp_path)])
    assert refused.exit_code == 1
    assert "d.txt: not utf-8 text; name its encoding with --encoding" in refused.stderr
    assert "Sjögren" in CliRunner().invoke(main, ["convert", str(tmp_path), "--encoding", encoding]).stdout
