"""Linear classifiers, and how they learn from corpora whose scopes differ."""
