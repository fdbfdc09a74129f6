"""Documents for people to read: as pictures in HTML, as nested expressions, and as rows of a table."""
