"""Sentences, tokens, tags and dependencies: the built-in analyser and spaCy behind one interface."""
