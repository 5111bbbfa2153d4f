"""LoCoMo's questions put to `ask`, and scored by token F1 against its authors' answers."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import Stemmer

from bench.continuity.replay import answer
from bench.dataset import Dataset
from bench.driver import Driver
from bench.tables import table

_BRIEFLY = " Answer in as few words as you can."  # F1 counts every extra word against an answer
_CITATION = re.compile(r"\[[^\]]*\]")
_ARTICLES = {"a", "an", "the", "and"}
_STEMMER = Stemmer.Stemmer("english")


def token_f1(given: str, expected: str) -> float:
    ours, theirs = _tokens(_CITATION.sub(" ", given)), _tokens(expected)
    common = (ours & theirs).total()
    return 2 * common / (ours.total() + theirs.total()) if common else 0.0


def measure_answers(dataset: Dataset, folder: Path) -> str:
    scores: defaultdict[str, list[float]] = defaultdict(list)
    with Driver(home=folder / "locomo") as grove:
        grove.ingest(*dataset.logs)
        grove.embed()
        grove.run("update")
        grove.embed()
        for question in dataset.questions:
            given = answer(grove, question.project, question.question + _BRIEFLY)
            for group in (str(question.category), "all"):
                scores[group].append(token_f1(given, str(question.answer)))
        usage = grove.usage()
    rows = [[group, len(each), f"{mean(each):.3f}"] for group, each in sorted(scores.items())]
    spent = f"{usage.calls:,} model calls and {usage.tokens:,} tokens, interpretation included."
    return f"{table(['Category', 'Questions', 'Token F1'], rows)}\n\n{spent}"


def _tokens(text: str) -> Counter[str]:
    words = re.findall(r"\w+", text.casefold().replace(",", ""))
    return Counter(_STEMMER.stemWords([word for word in words if word not in _ARTICLES]))
