"""Documents of any shape: overlapping and empty spans, cycles, and markup wherever a user can put it."""

from hypothesis import strategies as st

from fastem import Argument, Document, Entity, Event, Trigger

MARKUP = ["<script>alert(1)</script>", '"><img src=x>', "</style>", "&amp;", "'", "<!--"]
WORDS = [*MARKUP, "IL-4", "binds", " ", " ", " ", ". ", "\n", "\r\n\r\n", "κB", "😀", "蛋白", ","]
NAMES = st.sampled_from([*MARKUP, "Protein", "Positive_regulation", "Theme", "Negation", "Speculation", "W"])


@st.composite
def documents(draw):
    text = "".join(draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=40)))

    def span():
        start = draw(st.integers(0, len(text)))
        end = min(start + draw(st.integers(0, 9)), len(text))
        return start, end, text[start:end]

    entities = [Entity(f"T{n}{draw(NAMES)}", draw(NAMES), *span()) for n in range(draw(st.integers(0, 6)))]
    triggers = st.sampled_from([Trigger(*span()) for _ in range(4)])
    events = [Event(f"E{n}", draw(NAMES), draw(triggers)) for n in range(draw(st.integers(0, 6)))]
    for event in events:
        targets = draw(st.lists(st.sampled_from(range(len(entities + events))), max_size=3))
        event.arguments = [Argument(draw(NAMES), (entities + events)[target]) for target in targets]
        event.modifiers = draw(st.lists(NAMES, max_size=2))
    return Document(draw(NAMES), text, entities, events, warnings=draw(st.lists(NAMES, max_size=1)))
