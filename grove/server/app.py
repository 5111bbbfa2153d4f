"""The daemon's web application."""

from fastapi import FastAPI

from grove import __version__
from grove.features.memory import Memory
from grove.server.mcp.http import mount_mcp
from grove.server.metrics import mount_metrics
from grove.server.middleware import AuthMiddleware
from grove.server.problems import answer_errors_with_problems
from grove.server.routes import PROBLEMS, add_operations
from grove.server.transfer import mount_transfer
from grove.server.viewer import mount_viewer


def create_app(memory: Memory) -> FastAPI:
    # FastAPI's own documentation pages would load scripts from another host.
    app = FastAPI(title="Grove", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(AuthMiddleware, tokens=memory.tokens)
    answer_errors_with_problems(app)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        """200 while the process serves."""
        return {"status": "ok"}

    @app.get("/readyz", responses=PROBLEMS)
    def readyz() -> dict[str, str]:
        """200 while the store answers too."""
        memory.health.check_store()
        return {"status": "ok"}

    add_operations(app, memory)
    for mount in (mount_transfer, mount_metrics, mount_mcp, mount_viewer):
        mount(app, memory)
    return app
