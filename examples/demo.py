"""Print the entities and events of a few sentences."""

import fastem

TEXT = (
    "IL-4 inhibits phosphorylation of STAT1. "
    "TRAF2 binds to CD40, but does not affect the expression of Bcl-2. "
    "Acetylation of p53 at lysine 382 may induce apoptosis of tumor cells."
)

document = fastem.load()(TEXT)
print(TEXT, end="\n\n")
for entity in document.entities:
    print(f"{entity.start:4}-{entity.end:<4} {entity.type}: {entity.text}")
print()
for event in document.events:
    print(f"{event.score:9.2f} {event}")
