import pytest

from fastem.corpora import Config, load_config
from fastem.errors import FastemError

REWRITE = "[[rewrites]]\n"


def test_reads_the_vocabulary(config):
    loaded = config(
        """\ufeff
        min_structure_count = 3
        overlaps = [["A", "B"]]
        groups.G = ["A", "C"]
        parents.A = "P"
        entity_names.Gene = "Product"
        [corpora.X]
        scope = ["G", "D"]
        entity_names.Product = "Protein"
        """
    )
    assert (loaded.min_structure_count, loaded.overlaps) == (3, [("A", "B")])
    assert (loaded.groups, loaded.parents) == ({"A": "G", "C": "G"}, {"A": "P"})
    assert loaded.entity_names == {"Gene": "Protein", "Product": "Protein"}
    assert loaded.section("X").scope == {"A", "C", "D"}
    assert loaded.section("Y").scope is None
    assert load_config(loaded) is loaded
    assert load_config(None) == Config()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = ", "not valid TOML"),
        ("overlap = []", "overlap: unknown key; did you mean overlaps"),
        ('scope = ["A"]', "scope: unknown key"),
        ('[corpora.X]\nlicense = "MIT"', "corpora.X.license: unknown key; did you mean licence"),
        ('[corpora.X]\nscope = "A"', "corpora.X.scope: expected a list"),
        ('[corpora.X]\npartial_scope = ["A"]', "needs a scope"),
        ('[corpora.X]\ndomains.a = "("', "not a regular expression"),
        ("corpora.X = 1", "expected a table"),
        ("min_structure_count = true", "expected a whole number"),
        ("min_structure_count = 0", "expected a whole number"),
        ('overlaps = ["A", "B"]', "expected a list of pairs"),
        ('event_names.A = "two words"', "without spaces"),
        ('parents = {A = "B", B = "C", C = "B"}', "A -> B -> C -> B is a cycle"),
        ('parents.A = "A"', "cycle"),
        ('event_names.A = "B"\ncorpora.X.event_names.B = "A"', "corpora.X.event_names: .* cycle"),
        ('groups = {G = ["A"], H = ["A"]}', "already in the group G"),
        ('corpora.X.entity_names.A = "B"\ncorpora.Y.entity_names.A = "C"', "becomes C here, but B"),
        ('[rewrites]\nrule = "lift"', "a list of tables"),
        (REWRITE + 'rule = "raise"', r"rewrites\[1\].rule: expected one of"),
        (REWRITE + 'rule = "lift"\ntypes = ["A"]\nto = "B"', "roles: this key is missing"),
        (REWRITE + 'rule = "retype_event"\ntypes = ["A"]\nto = "B"\ntext = "x"', "text: unknown key"),
    ],
)
def test_a_mistake_names_its_file_and_key(config, text, cause):
    with pytest.raises(FastemError, match=f"config.toml: .*{cause}"):
        config(text)


def test_an_unreadable_file_is_refused(tmp_path):
    with pytest.raises(FastemError, match="paper and bundled"):
        load_config("papers")
    (tmp_path / "wide.toml").write_text("overlaps = []", encoding="utf-16")
    with pytest.raises(FastemError, match="UTF-8"):
        load_config(tmp_path / "wide.toml")
