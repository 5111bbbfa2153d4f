"""The errors that Grove's packages share. A class says who must act; its message says how."""


class GroveError(Exception):
    """The root. `status` is the HTTP status that stands for it."""

    status = 500


class InvalidInput(GroveError):
    status = 422


class Unauthorized(GroveError):
    status = 401


class Forbidden(GroveError):
    status = 403


class NotFound(GroveError):
    status = 404


class Conflict(GroveError):
    """A stale guard, a reused operation id, or a cursor that another run moved."""

    status = 409


class HistoriesDiffer(Conflict):
    """An export cannot be merged into this store."""

    @classmethod
    def of(cls, subject: str, fix: str = "Restore into an empty store.") -> "HistoriesDiffer":
        return cls(
            f"This store and the export have different histories of {subject}. "
            f"Nothing was changed. {fix}"
        )


class LeaseLost(Conflict):
    """Another daemon took over the phase, so this one may not commit."""


class TooLarge(GroveError):
    status = 413


class SettingsError(GroveError):
    pass


class UnreadableFile(InvalidInput):
    """A whole file cannot be read as a log or a document."""


class Unavailable(GroveError):
    """Something that Grove needs is down. The request was sound and may be sent again."""

    status = 503


class StoreUnavailable(Unavailable):
    pass


class DaemonUnreachable(Unavailable):
    pass


class NoModel(InvalidInput):
    """The request needs a model, and the settings name none."""


class ModelOutage(Unavailable):
    """The provider, the key or the budget is at fault, and not what was sent."""

    def __init__(self, message: str, next_step: str, retry_after: float | None = None) -> None:
        super().__init__(f"{message} {next_step}")
        self.cause = message
        self.next_step = next_step
        self.retry_after = retry_after


class BadReply(GroveError):
    """The model refused, was cut off, or ignored the schema. Other input may do better."""

    status = 502
