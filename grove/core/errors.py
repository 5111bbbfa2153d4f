"""The errors that Grove's packages share. A class says who must act; its message says how."""


class GroveError(Exception):
    """The root. `code` is a stable word for programs, and `status` its HTTP status."""

    code = "internal"
    status = 500


class InvalidInput(GroveError):
    code = "invalid_input"
    status = 422


class Unauthorized(GroveError):
    code = "unauthorized"
    status = 401


class Forbidden(GroveError):
    code = "forbidden"
    status = 403


class IgnoredProject(Forbidden):
    code = "ignored_project"


class ForeignOrigin(Forbidden):
    code = "foreign_origin"


class NotFound(GroveError):
    code = "not_found"
    status = 404


class UnknownProject(NotFound):
    """Its message opens with "Unknown project", which the first release's hooks look for."""

    code = "unknown_project"


class Conflict(GroveError):
    """A stale guard, a reused operation id, or a cursor that another run moved."""

    code = "conflict"
    status = 409


class HistoriesDiffer(Conflict):
    """An export cannot be merged into this store."""

    code = "histories_differ"

    @classmethod
    def of(cls, subject: str, fix: str = "Restore into an empty store.") -> "HistoriesDiffer":
        return cls(
            f"This store and the export have different histories of {subject}. "
            f"Nothing was changed. {fix}"
        )


class LeaseLost(Conflict):
    """Another daemon took over the phase, so this one may not commit."""

    code = "lease_lost"


class TooLarge(GroveError):
    code = "too_large"
    status = 413


class SettingsError(GroveError):
    code = "bad_settings"


class UnreadableFile(InvalidInput):
    """A whole file cannot be read as a log or a document."""

    code = "unreadable_file"


class Unavailable(GroveError):
    """Something that Grove needs is down. The request was sound and may be sent again."""

    code = "unavailable"
    status = 503


class StoreUnavailable(Unavailable):
    code = "store_unavailable"


class RestoreUnderWay(StoreUnavailable):
    code = "restore_under_way"


class DaemonUnreachable(Unavailable):
    code = "daemon_unreachable"


class NoModel(InvalidInput):
    """The request needs a model, and the settings name none."""

    code = "no_model"


class ModelOutage(Unavailable):
    """The provider, the key or the budget is at fault, and not what was sent."""

    code = "model_outage"

    def __init__(self, message: str, next_step: str, retry_after: float | None = None) -> None:
        super().__init__(f"{message} {next_step}")
        self.cause = message
        self.next_step = next_step
        self.retry_after = retry_after


class BadReply(GroveError):
    """The model refused, was cut off, or ignored the schema. Other input may do better."""

    code = "bad_reply"
    status = 502


class RequestRefused(BadReply):
    """The provider will never take this request, so waiting does not help."""

    code = "request_refused"


_BY_STATUS: dict[int, type[GroveError]] = {
    kind.status: kind
    for kind in (
        Unauthorized,
        Forbidden,
        NotFound,
        Conflict,
        TooLarge,
        InvalidInput,
        BadReply,
        Unavailable,
    )
}


def from_problem(status: int, code: str | None, detail: str) -> GroveError:
    """The error that a problem document stands for. Its class follows the status alone."""
    error = _BY_STATUS.get(status, GroveError)(detail)
    error.code = code or error.code
    return error
