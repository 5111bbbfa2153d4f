"""A reply's shape as a JSON schema that every provider enforces."""

from functools import cache

from pydantic import BaseModel

from grove.llm.provider import Json

# A grammar spells out every repetition, and servers refuse one that grows too large.
_LONGEST_ENFORCED = 250


@cache
def strict_schema(shape: type[BaseModel]) -> Json:
    """Every field is required, and an empty value stands for none, so there is no union.

    The shape keeps its defaults, so a reply that leaves a field out is still understood.
    """
    schema = shape.model_json_schema()
    for described in (schema, *schema.get("$defs", {}).values()):
        described.pop("title", None)
        described["required"] = list(described["properties"])
        described["additionalProperties"] = False
        for field in described["properties"].values():
            _simplify(field)
    return schema


def _simplify(field: Json) -> None:
    field.pop("title", None)
    field.pop("default", None)
    if field.get("maxLength", 0) > _LONGEST_ENFORCED:
        limit = f"At most {field.pop('maxLength')} characters."
        field["description"] = f"{field.get('description', '')} {limit}".strip()
