"""Grove's own log: readable on a terminal, JSON anywhere else."""

import logging
import sys
from collections.abc import Callable, MutableMapping
from typing import Any

import structlog

from grove.core.rendering import printable

# Through the standard library, so that a program that embeds Grove decides where it goes.
logging.getLogger("grove").addHandler(logging.NullHandler())
log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    logging.getLogger("grove"),
    processors=[structlog.stdlib.filter_by_level, structlog.stdlib.render_to_log_kwargs],
    wrapper_class=structlog.stdlib.BoundLogger,
)


def configure_logging(level: str, redact: Callable[[str], str]) -> None:
    on_terminal = sys.stderr.isatty()

    def harmless(_: object, __: str, event: MutableMapping[str, Any]) -> MutableMapping[str, Any]:
        return {k: printable(redact(v)) if isinstance(v, str) else v for k, v in event.items()}

    steps: list[Any] = [
        structlog.stdlib.add_log_level,
        structlog.stdlib.ExtraAdder(),
        structlog.processors.TimeStamper("%H:%M:%S" if on_terminal else "iso", utc=not on_terminal),
        structlog.processors.format_exc_info,  # plain tracebacks, which show no local values
        harmless,
    ]
    renderer = (
        structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
        if on_terminal
        else structlog.processors.JSONRenderer()
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(renderer, foreign_pre_chain=steps))
    # At lower levels the libraries would log requests, and so stored text.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("grove").setLevel(level.upper())
    for chatty in ("apscheduler", "neo4j"):  # skipped ticks and lost connections are handled
        logging.getLogger(chatty).setLevel(logging.CRITICAL)
