"""A made-up entity corpus, in which context and spelling decide the type, and a treebank of its words."""

from fastem.entities.tags import BEGIN, END, INSIDE
from tests.toy import Writer

FRAMES = [
    "{Protein} binds {Protein} in {Cell}",
    "We cloned the {DNA} from {Cell}",
    "The {DNA} encodes {Protein}",
    "Patients were treated for two weeks",
    "{Cell} secrete {Protein}",
]


def name(kind, random):
    symbol = (
        "".join(random.choices("ABCDEFGHKLMNPRST", k=3))
        + random.choice(["", "-"])
        + str(random.randint(1, 9))
    )
    cell = random.choice(["T cells", "monocytes", "resting B cells"])
    return {"Protein": symbol, "DNA": f"{symbol} {random.choice(['gene', 'promoter'])}", "Cell": cell}[kind]


def corpus(label, size):
    documents = []
    for number in range(size):
        w = Writer(f"{label}{number}", f"{label} {number}")
        for frame in w.random.choices(FRAMES, k=4):
            for place, word in enumerate(frame.split()):
                w.say(" " * bool(place))
                if word.startswith("{"):
                    w.entity(name(word[1:-1], w.random), word[1:-1])
                else:
                    w.say(word)
            w.say(".\n")
        documents.append(w.document)
    return documents


CONLLU = "".join(
    f"{place}\t{word}\t_\t_\t{tag}\t_\t{head}\t{label}\t_\t_\n"
    for place, (word, tag, head, label) in enumerate(
        [
            ("The", "DT", 2, "det"),
            ("gene", "NN", 3, "nsubj"),
            ("binds", "VBZ", 0, "root"),
            ("Fos", "NN", 3, "dobj"),
        ],
        1,
    )
)
TREE = "(S (NP (DT The) (NN gene)) (VP (VBZ binds) (NP (NN Fos))))"


def spans(document):
    return [(entity.type, entity.start, entity.end) for entity in document.entities]


def well_formed(tags):
    unfinished = 0
    for tag in [*tags, 0]:
        continued = tag // 4 if tag % 4 in (INSIDE, END) else 0
        if continued != unfinished or 0 < tag < 4:
            return False
        unfinished = tag // 4 if tag % 4 in (BEGIN, INSIDE) else 0
    return True
