"""Corpora made ready for learning and scoring: named, harmonised, and without the excluded articles."""

from fastem.corpora.config import Config, Section
from fastem.corpora.config_file import CONFIGS, ConfigSource, load_config
from fastem.corpora.corpus import Corpus, CorpusSource, corpus_name
from fastem.corpora.exclusion import Exclusion, text_key
from fastem.corpora.loading import load_corpora

__all__ = [
    "CONFIGS",
    "Config",
    "ConfigSource",
    "Corpus",
    "CorpusSource",
    "Exclusion",
    "Section",
    "corpus_name",
    "load_config",
    "load_corpora",
    "text_key",
]
