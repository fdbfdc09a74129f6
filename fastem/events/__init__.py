"""The event schema and the four detectors of EventMine."""
