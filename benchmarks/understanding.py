"""Measures understanding on a folder with en.jsonl and zh.jsonl, and checks that no example echoes a message there.

python -m benchmarks.understanding FOLDER [--openings cases.jsonl]
"""

import argparse
import json
import resource
import sys
import time
from dataclasses import astuple
from pathlib import Path
from statistics import mean

from rapidfuzz import fuzz, process

from agents.understanding.classifier import Classifier, load_classifier
from agents.understanding.ngrams import normalise, tokens
from agents.understanding.scoring import LabelledMessage, figures, read_all
from agents.understanding.training import read_examples

ECHO = 85  # Of 100 for the same letters in the same order.
FEW_WORDS, FEW_CHARACTERS = 4, 6  # Anyone would write "where is my order".
# The lines that were not read while the examples were written.
HELD_OUT = {"en": slice(0, None, 2), "zh": slice(3, None, 4), "openings": slice(0, None, 2)}


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def openings(path: Path) -> list[LabelledMessage]:
    cases = map(json.loads, lines(path))
    return [LabelledMessage(text=case["opening"], intents=[case["request"]["kind"]]) for case in cases]


def report(name: str, classifier: Classifier, messages: list[LabelledMessage]) -> None:
    started = time.process_time()
    results = read_all(classifier, messages)
    milliseconds = 1000 * (time.process_time() - started) / len(messages)
    studied = results.copy()
    del studied[HELD_OUT[name]]
    for part, rows in {"held out": results[HELD_OUT[name]], "studied": studied}.items():
        shares = [*astuple(figures(rows)), mean(row.reading.confidence for row in rows)]
        cells = ["n/a" if share is None else f"{share:.1%}" for share in shares]
        print(f"| {name}, {part} | {len(rows)} | {' | '.join(cells)} | {milliseconds:.1f} |")


def echoes(messages: list[LabelledMessage]) -> list[str]:
    measured = [" ".join(tokens(normalise(message.text))) for message in messages]
    return [
        text
        for text, _ in read_examples()
        if len(words := tokens(normalise(text))) > (FEW_WORDS if text.isascii() else FEW_CHARACTERS)
        and process.extractOne(" ".join(words), measured, scorer=fuzz.ratio, score_cutoff=ECHO)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--openings", type=Path, help="retail cases, whose first messages should get their kind")
    options = parser.parse_args()
    sets = {
        name: [LabelledMessage.model_validate_json(line) for line in lines(options.folder / f"{name}.jsonl")]
        for name in ("en", "zh")
    }
    if options.openings:
        sets["openings"] = openings(options.openings)

    started = time.process_time()
    classifier = load_classifier()
    print(f"Loaded in {time.process_time() - started:.1f} s of CPU; encoder: {classifier.has_encoder}\n")
    print(
        "| Messages | Count | top-1 | helped | asks | false write | mean confidence | ms of CPU |\n" + "|---" * 8 + "|"
    )
    for name, messages in sets.items():
        report(name, classifier, messages)
    started = time.process_time()
    classifier.read(" ".join(message.text for message in sets["zh"])[:4000])
    print(f"\n4,000 characters: {1000 * (time.process_time() - started):.0f} ms")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB (as Linux counts it)")
    if found := echoes([message for messages in sets.values() for message in messages]):
        sys.exit("Examples that echo a measured message:\n" + "\n".join(found))


if __name__ == "__main__":
    main()
