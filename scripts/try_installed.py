"""Uses an installed fastem as a newcomer would: extracts from raw text, trains a model, and runs that."""

import json
import subprocess
import sys
import tempfile
from itertools import permutations
from pathlib import Path

TEXT = "IL-4 inhibits phosphorylation of STAT1 by IKKβ."
NAMES = ("MEK1", "JAK2", "CD40", "IKKβ", "Smad")


def run(folder: Path, *arguments: str) -> str:
    command = [sys.executable, "-W", "error::FutureWarning", "-m", "fastem", *arguments]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def expect(event_type: str, output: str) -> None:
    if event_type not in [event["type"] for event in json.loads(output)["events"]]:
        sys.exit(f"expected a {event_type} event in {output}")


def write_corpus(folder: Path) -> None:
    folder.mkdir()
    for number, (one, other) in enumerate(permutations(NAMES, 2)):
        files = {
            "txt": f"{one} binds {other}. We washed the cells.",
            "a1": f"T1\tProtein 0 4\t{one}\nT2\tProtein 11 15\t{other}\n",
            "a2": "T3\tBinding 5 10\tbinds\nE1\tBinding:T3 Theme:T1 Theme2:T2\n",
        }
        for suffix, content in files.items():
            (folder / f"{number}.{suffix}").write_text(content, "utf-8")


def main(folder: Path) -> None:
    (folder / "paper.txt").write_text(TEXT, "utf-8")
    expect("Phosphorylation", run(folder, "extract", "paper.txt"))
    run(folder, "extract", "paper.txt", "-o", "paper.html")
    write_corpus(folder / "corpus")
    run(folder, "train", "corpus", "-o", "model")
    (folder / "new.txt").write_text("JAK2 binds CD40.", "utf-8")
    run(folder, "bulk", "new.txt", "-m", "model", "-o", "shards", "--workers", "2")
    expect("Binding", (folder / "shards" / "new.txt-00000.jsonl").read_text("utf-8"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
