import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastem.corpora import Exclusion, text_key
from fastem.document import Document
from fastem.errors import FastemError
from fastem.formats import write


@pytest.mark.parametrize(
    ("excluded", "other", "same"),
    [
        ("PMID-123", "123", True),
        ("123", "train/pmid_123", True),
        ("10022882", "devel/10022882", True),
        ("PMC-1-00-TIAB", "PMC1-01-X", True),
        ("PMC1/results", "PMC-1-00-TIAB", True),
        ("PMID-123", "PMID-1234", False),
        ("PMID-1310901", "PMC1310901", False),
        ("PMC-1310901", "1310901", False),
        ("doc1", "doc1", False),
        ("7", "7", False),
        ("000007", "000007", False),
    ],
)
def test_articles_are_compared_by_number(excluded, other, same):
    assert Exclusion([[Document(excluded, "One text.")]]).covers(other, "Another text.") == same
    assert Exclusion([[Document(other, "One text.")]]).covers(excluded) == same


def test_a_text_is_known_under_any_name_unless_it_is_blank():
    exclusion = Exclusion([Document("a", "A binds B.\n"), Document("b", "\n")])
    assert exclusion.covers("c", "A  binds\r\nB.")
    assert not exclusion.covers("a", "A binds C.")
    assert not exclusion.covers("b")


@given(st.lists(st.text(min_size=1)), st.sampled_from([" ", "\r\n", "\t", "\u00a0", ""]))
def test_white_space_never_changes_a_key(words, space):
    assert text_key(space.join(words)) == text_key(" ".join(words)) != text_key(" ".join([*words, "x"]))


@pytest.mark.parametrize("name", ["ids.pmids", "ids.txt", "ids.csv", "ids"])
def test_a_list_may_be_written_in_many_ways(tmp_path, name):
    (tmp_path / name).write_bytes('\ufeffPMID\r\n"11", 12;13\r\n\r\nPMID: 14 # not 15\r\nPMC16'.encode())
    exclusion = Exclusion(tmp_path / name)
    assert [n for n in range(10, 18) if exclusion.covers(str(n))] == [11, 12, 13, 14]
    assert exclusion.covers("PMC-16-00")


@pytest.mark.parametrize(("text", "cause"), [("11\n1.2E+07\n", r"ids.txt:2: '1.2E\+07'"), ("\n", "no PMIDs")])
def test_a_bad_list_is_refused(tmp_path, text, cause):
    (tmp_path / "ids.txt").write_text(text)
    with pytest.raises(FastemError, match=cause):
        Exclusion([tmp_path / "ids.txt"])


def test_a_corpus_may_be_a_folder_or_a_file(tmp_path):
    documents = [Document("PMID-5", "Five.", entities_given=True)]
    write(documents, tmp_path / "folder", "standoff")
    write(documents, tmp_path / "file.jsonl")
    for name in ("folder", "folder/PMID-5.txt", "file.jsonl"):
        assert Exclusion([tmp_path / name]).covers("5")
    with pytest.raises(FastemError, match="No such file"):
        Exclusion([tmp_path / "absent"])
