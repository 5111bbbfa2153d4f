"""The local embedding model: finding its files, loading it, and turning text into vectors."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.int8]  # one row each; only their direction matters

# Against the full-precision file: a quarter of the size, three times as fast, and no worse at
# finding things.
_QUANTIZED = {"Xenova/all-MiniLM-L6-v2": "onnx/model_quantized.onnx"}
_USUAL_WEIGHTS = "onnx/model.onnx"
_TOKENIZER_FILES = ("tokenizer.json", "tokenizer_config.json")
_UNRELATED = (
    "The invoice is due on Friday.",
    "Penguins huddle to keep warm.",
    "Rebuild the index after the upgrade.",
    "She plays the cello beautifully.",
)
_TRANSLATED = ("The weather is good today.", "今日は天気がいいです。")
_WORD = re.compile(r"[^\W\d_]+")
_MOST_TOKENS_PER_WORD = 2.5


class NotDownloaded(Exception):
    pass


class Embedder(Protocol):
    """Turns text into vectors, for search by meaning."""

    @property
    def unrelated(self) -> float:
        """The cosine of two texts that have nothing in common, which varies by model."""

    def embed(self, texts: Sequence[str]) -> Vectors: ...

    def understands(self, text: str) -> bool:
        """False for gibberish or a foreign script, whose vector is near any other of its kind."""


@dataclass(frozen=True, slots=True)
class ModelFiles:
    name: str
    folder: Path
    weights: str


def fetch_model(name: str, cache: Path, *, download: bool) -> ModelFiles:
    """Finds a model: a folder, one of fastembed's, or a Hugging Face repository with ONNX."""
    if Path(name).expanduser().is_dir():
        return ModelFiles(name, Path(name).expanduser(), _USUAL_WEIGHTS)
    repository, weights, extras = _source(name)
    tokenizer, *_ = [
        _fetch_file(repository, file, cache, download=download)
        for file in (*_TOKENIZER_FILES, weights, *extras)
    ]
    return ModelFiles(name, tokenizer.parent, weights)


def _source(name: str) -> tuple[str, str, list[str]]:
    if name in _QUANTIZED:
        return name, _QUANTIZED[name], []
    from fastembed import TextEmbedding

    for known in TextEmbedding.list_supported_models():
        if known["model"].lower() == name.lower() and known["sources"]["hf"]:
            return known["sources"]["hf"], known["model_file"], known["additional_files"]
    return name, _USUAL_WEIGHTS, []


def _fetch_file(repository: str, file: str, cache: Path, *, download: bool) -> Path:
    # fastembed's own download hides the cause of a failure, and its threads hold up an exit.
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import LocalEntryNotFoundError
    from huggingface_hub.utils.tqdm import disable_progress_bars

    with suppress(LocalEntryNotFoundError):
        return Path(hf_hub_download(repository, file, cache_dir=cache, local_files_only=True))
    if not download:
        raise NotDownloaded(file)
    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    return Path(hf_hub_download(repository, file, cache_dir=cache))


class LocalEmbedder:
    """A model run by fastembed, on the calling thread."""

    def __init__(self, files: ModelFiles) -> None:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType

        with suppress(ValueError):  # fastembed knows the name already
            TextEmbedding.add_custom_model(
                files.name,
                pooling=PoolingType.MEAN,
                normalization=True,
                sources=ModelSource(hf=files.name),
                dim=0,  # only reported, never used
                model_file=files.weights,
            )
        folder = str(files.folder)
        self._model = TextEmbedding(
            files.name, cache_dir=folder, specific_model_path=folder, threads=1, cuda=False
        )
        self.unrelated = float(
            np.mean([self._cosine(*pair) for pair in combinations(_UNRELATED, 2)])
        )
        self._multilingual = self._cosine(*_TRANSLATED) > (1 + self.unrelated) / 2

    def embed(self, texts: Sequence[str]) -> Vectors:
        # One at a time: in a quantized model, a vector depends on the rest of its batch.
        exact = np.array([next(iter(self._model.embed([text]))) for text in texts])
        largest = np.abs(exact).max(axis=1, keepdims=True).clip(min=1e-9)
        return np.asarray(np.rint(exact * (127 / largest)), dtype=np.int8)

    def understands(self, text: str) -> bool:
        words = _WORD.findall(text)
        plain = [word for word in words if word.isascii()]
        if len(plain) * 2 < len(words):
            return self._multilingual
        tokens = self._model.token_count(" ".join(plain)) - 2  # less the start and end marks
        return 0 < tokens <= _MOST_TOKENS_PER_WORD * len(plain)

    def _cosine(self, first: str, second: str) -> float:
        one, other = self._model.embed([first, second])
        return float(one @ other / np.linalg.norm(one) / np.linalg.norm(other))
