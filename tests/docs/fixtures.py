"""Small made-up files, under the names that the manual's examples use."""

import gzip
from dataclasses import replace

import fastem
from tests import toy
from tests.entities import samples
from tests.formats.pubmed_samples import article_set, citation, deletion

TEXT = "IL-4 inhibits phosphorylation of STAT1."


def biocreative(split, documents):
    """Sentences and their genes, whose offsets skip white space and include the end."""
    sentences, genes = "", ""
    for document in documents:
        sentences += f"{document.id} {' '.join(document.text.split())}\n"
        for entity in document.entities:
            start, end = (len("".join(document.text[:at].split())) for at in (entity.start, entity.end))
            genes += f"{document.id}|{start} {end - 1}|{entity.text}\n"
    return {f"BC2GM/{split}/{split}.in": sentences, f"BC2GM/{split}/GENE.eval": genes}


def write_fixtures(folder):
    files = {
        "paper.txt": f"{TEXT} TRAF2 binds to CD40.\n",
        "PMID-1.txt": TEXT,
        "PMID-1.a1": "T1\tProtein 0 4\tIL-4\nT2\tProtein 33 38\tSTAT1\n",
        "baseline/n1.xml.gz": article_set(citation(1, TEXT), citation(2, "TRAF2 binds to CD40.")),
        "updatefiles/n2.xml.gz": article_set(deletion(2)),
        "train.conllu": f"{samples.CONLLU}\n" * 20,
        "train.trees": f"{samples.TREE}\n" * 20,
        "devel.pmids": "1000003\n",
        **biocreative("train", samples.corpus("train", 20)),
        **biocreative("test", samples.corpus("test", 5)),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())

    corpora = {
        f"{name}/{split}": toy.corpus(f"{name}-{split}", size)
        for name in ("corpus", "GE11", "EPI11", "DNAm", "mTOR")
        for split, size in (("train", 12), ("devel", 4))
    }
    for short, name in (("ge", "GE11"), ("epi", "EPI11"), ("mtor", "mTOR")):
        corpora[f"multiple/{short}"] = corpora[f"{name}/devel"]
        corpora[f"single/{short}"] = [replace(document, events=[]) for document in corpora[f"{name}/devel"]]
    corpora |= {
        "abstracts.jsonl": [fastem.Document("1", TEXT), fastem.Document("2", "TRAF2 binds to CD40.")],
        "JNLPBA/train.iob2": samples.corpus("train", 20),
        "JNLPBA/test.iob2": samples.corpus("test", 5),
        "genes.jsonl": fastem.read(folder / "BC2GM/test"),
    }
    for name, documents in corpora.items():
        (folder / name).parent.mkdir(exist_ok=True)
        fastem.write(documents, folder / name)
    fastem.write(toy.corpus("mine", 20), folder / "my-corpus", "brat")
