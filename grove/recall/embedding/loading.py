"""Gets the embedding model ready so that a download never holds up a question or an exit."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import platformdirs

from grove.core.logging import log
from grove.core.rendering import clipped, one_line
from grove.core.schemas.status import SearchLimit
from grove.core.settings import EmbeddingSettings
from grove.recall.embedding.embedder import Embedder, LocalEmbedder, NotDownloaded, fetch_model

_RETRY_SECONDS = 300


class ModelLoader:
    """Holds the embedding model once it is loaded, or the reason why it is not."""

    def __init__(self, settings: EmbeddingSettings, stopping: threading.Event) -> None:
        self.name = settings.model
        self.is_off = settings.model.strip().lower() in ("none", "")
        self._cache = settings.cache or platformdirs.user_cache_path("grove") / "models"
        self._stopping = stopping
        self._embedder: Embedder | None = None
        self._loading = threading.Lock()
        self._retry_at = 0.0
        self.failure: str | None = None
        self.is_downloading = False

    def at_hand(self) -> Embedder | None:
        """The model, unless it would have to be downloaded."""
        if self._is_worth_trying():
            with self._loading, self._noting_failure(), suppress(NotDownloaded):
                if self._is_worth_trying():
                    files = fetch_model(self.name, self._cache, download=False)
                    self._embedder, self.failure = LocalEmbedder(files), None
        return self._embedder

    def obtain(self) -> Embedder | None:
        """The model, downloaded if need be. After a failure, it is left alone for a while."""
        if not self.at_hand() and self._is_worth_trying():
            self._download()
        return None if self._stopping.is_set() else self.at_hand()

    def problem(self) -> SearchLimit | None:
        """Why questions are answered by words alone, if they are."""
        model = f"the embedding model {self.name}"
        if self.is_off:
            detail = "embeddings are off (embedding.model is 'none')"
            return SearchLimit(code="embeddings_off", detail=detail)
        if self.failure:
            return SearchLimit(code="load_failed", detail=self.failure)
        if self._embedder:
            return None
        if self.is_downloading:
            return SearchLimit(code="not_downloaded", detail=f"{model} is being downloaded")
        try:
            fetch_model(self.name, self._cache, download=False)
        except NotDownloaded:
            detail = f"{model} is not downloaded yet; `grove serve` does that"
            return SearchLimit(code="not_downloaded", detail=detail)
        except (OSError, ValueError) as error:
            return SearchLimit(code="load_failed", detail=self._explained(error))
        return None

    def _is_worth_trying(self) -> bool:
        return self._embedder is None and not self.is_off and time.monotonic() >= self._retry_at

    def _download(self) -> None:
        """On a thread that can be left behind, since a download cannot be interrupted."""

        def fetch() -> None:
            with self._noting_failure():
                fetch_model(self.name, self._cache, download=True)

        thread = threading.Thread(target=fetch, name="model-download", daemon=True)
        self.is_downloading = True
        thread.start()
        while thread.is_alive() and not self._stopping.is_set():
            thread.join(0.1)
        self.is_downloading = False

    @contextmanager
    def _noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the hub, the tokenizer and ONNX share no base class
            self.failure = self._explained(error)
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            log.warning("embedding_unavailable", reason=self.failure)

    def _explained(self, error: Exception) -> str:
        root = error.__cause__ or error
        cause = clipped(one_line(str(root)) or type(root).__name__, 240).rstrip(".")
        return (
            f"the embedding model {self.name} could not be loaded: {cause}. Check the name and the "
            "network, or set GROVE_EMBEDDING__MODEL to a folder that holds the model, or to none"
        )
