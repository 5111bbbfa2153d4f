from grove.core.schemas.recollection import Recollection


def strictly(grove, query, **more):
    """As the hook asks, on each prompt."""
    answer = grove.call("POST", "/v1/recall", query=query, project="atlas", strict=True, **more)
    return Recollection.model_validate(answer)
