"""Fast extraction of entities and nested events from biomedical text."""
