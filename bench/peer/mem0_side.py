"""Runs in mem0's environment: stores LoCoMo's turns verbatim, then times its hybrid search."""

import json
import sys
import warnings
from importlib.metadata import version
from pathlib import Path
from typing import Any
from unittest.mock import patch

import spacy
from fastembed import SparseTextEmbedding, TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from mem0 import Memory
from mem0.utils.spacy_models import get_nlp_full, get_nlp_lemma
from spacy.lang.en.stop_words import STOP_WORDS

from bench.timing import each_timed

_WARM_UP = 20


def main() -> None:
    warnings.filterwarnings("ignore", "Payload indexes have no effect")
    job = json.load(sys.stdin)
    memory = open_memory(job)
    turns = [
        (Path(path).stem, line, json.loads(text))
        for path in job["logs"]
        for line, text in enumerate(Path(path).read_bytes().splitlines(), start=1)
    ]
    stored = each_timed(lambda turn: store(memory, *turn), turns)
    require_keyword_search(memory, job["questions"][0])
    each_timed(lambda question: search(memory, question), job["questions"][:_WARM_UP])
    found: list[list[int]] = []
    times = each_timed(lambda question: found.append(search(memory, question)), job["questions"])
    results = {
        "version": version("mem0ai"),
        "turns_a_second": len(stored) / sum(stored),
        "search_seconds": times,
        "found_lines": found,
    }
    Path(job["results"]).write_text(json.dumps(results))
    memory.vector_store.client.close()


def open_memory(job: dict[str, Any]) -> Memory:
    # Left to itself, mem0 would try a download, then search on without lemmas.
    if not (spacy.util.is_package("en_core_web_sm") and get_nlp_lemma() and get_nlp_full()):
        sys.exit("spaCy's English model is missing. Delete bench/.peers and run again.")
    dense = groves_embedder(job)
    width = len(next(iter(dense.embed("width"))))
    vectors = {"path": f"{job['folder']}/qdrant", "embedding_model_dims": width, "on_disk": True}
    settings = {
        "embedder": {"provider": "fastembed", "config": {"embedding_dims": width}},
        "vector_store": {"provider": "qdrant", "config": vectors},
        "history_db_path": f"{job['folder']}/history.db",
    }
    with patch("mem0.embeddings.fastembed.TextEmbedding", return_value=dense):
        memory = Memory.from_config(settings)
    # The Qdrant/bm25 download holds only stop words. spaCy's stand in, so none is needed.
    memory.vector_store._bm25_encoder = SparseTextEmbedding(
        "Qdrant/bm25", specific_model_path=job["folder"], stopwords=set(STOP_WORDS)
    )
    return memory


def groves_embedder(job: dict[str, Any]) -> TextEmbedding:
    """The same files, run in the same way."""
    name = "bench/same-as-grove"
    TextEmbedding.add_custom_model(
        name, PoolingType.MEAN, True, ModelSource(hf=name), 0, model_file=job["model_weights"]
    )
    return TextEmbedding(name, job["folder"], specific_model_path=job["model_folder"], threads=1)


def store(memory: Memory, project: str, line: int, turn: dict[str, str]) -> None:
    # mem0 searches text alone, so the speaker goes into it.
    message = {"role": turn["role"], "content": f"{turn['name']}: {turn['content']}"}
    memory.add([message], user_id=project, metadata={"line": line}, infer=False)


def search(memory: Memory, question: dict[str, str]) -> list[int]:
    found = memory.search(question["question"], filters={"user_id": question["project"]}, top_k=10)
    return [hit["metadata"]["line"] for hit in found["results"]]


def require_keyword_search(memory: Memory, question: dict[str, str]) -> None:
    scope = {"user_id": question["project"]}
    if not memory.vector_store.keyword_search(question["question"], filters=scope):
        sys.exit("mem0's keyword search found nothing, so its search would not be hybrid.")


if __name__ == "__main__":
    main()
