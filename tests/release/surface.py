"""The public surface as a set of one-line facts. A release may add facts, and may lose none."""

import inspect
from contextlib import redirect_stdout
from io import StringIO

import typer.main
from pydantic import BaseModel

import grove.client
from grove.cli import run
from grove.cli.common import app
from grove.core.settings import setting_names
from grove.server.app import create_app
from tests.support.agents import Tools

BOUNDS = ("maximum", "maxLength", "maxItems", "maxProperties", "minimum", "minLength", "minItems")


def surface(opened):
    """`opened` is a Grove in this process."""
    return {
        *python_facts(),
        *http_facts(create_app(opened.memory).openapi()),
        *command_facts(command_line()),
        *tool_facts(Tools(opened.connection).definitions()),
        *(f"setting {name}" for name in setting_names()),
    }


def losses(released, present):
    """What a program written against the release could miss, or trip over."""
    lost = {fact for fact in released - present if not _may_go(fact, present)}
    demanded = {fact for fact in present - released if _is_a_new_demand(fact, released)}
    return sorted(lost | demanded)


def _may_go(fact, present):
    """An input may become optional, and its limit may be lifted or widened."""
    if fact.endswith(" is required"):
        return True
    subject, _, number = fact.rpartition(" ")
    bound = subject.rpartition(" ")[2]
    if bound not in BOUNDS:
        return False
    limits = [float(other.rpartition(" ")[2]) for other in present if other.startswith(subject)]
    widest = max if bound.startswith("max") else min
    return all(widest(limit, float(number)) == limit for limit in limits)


def _is_a_new_demand(fact, released):
    """A required input breaks old callers, unless what holds it is new as well."""
    subject = fact.removesuffix(" is required")
    return subject != fact and subject.rpartition(" > ")[0] in released


def python_facts():
    for name in grove.client.__all__:
        kind, subject = getattr(grove.client, name), f"python {name}"
        yield subject
        if issubclass(kind, BaseModel):
            yield from (f"{subject} > {field}" for field in kind.model_fields)
        elif issubclass(kind, Exception):
            public = [base for base in kind.__mro__ if base.__name__ in grove.client.__all__]
            yield from (f"{subject} is a {base.__name__}" for base in public)
        else:
            for method, function in inspect.getmembers(kind, inspect.isfunction):
                if not method.startswith("_") or method in ("__init__", "__enter__", "__exit__"):
                    yield from _signature_facts(f"{subject}.{method}", function)


def _signature_facts(subject, function):
    yield subject
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        argument = f"{subject} > {parameter.name}"
        yield argument
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{argument} is at {place}"
        is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if parameter.default is parameter.empty and not is_variadic:
            yield f"{argument} is required"


def http_facts(document):
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            yield from (route, f"{route} is named {operation['operationId']}")
            for parameter in operation.get("parameters", []):
                subject = f"{route} > {parameter['name']}"
                yield from _schema_facts(subject, parameter["schema"])
                if parameter.get("required"):
                    yield f"{subject} is required"
            for media, body in operation.get("requestBody", {}).get("content", {}).items():
                yield from _schema_facts(f"{route} takes {media}", body.get("schema", {}))
            for media, body in operation["responses"].get("200", {}).get("content", {}).items():
                yield from _schema_facts(f"{route} gives {media}", body.get("schema", {}))

    schemas = document["components"]["schemas"]
    bodies = [
        each.get("requestBody") for path in document["paths"].values() for each in path.values()
    ]
    inputs = _referred_to(bodies, schemas, set())
    for name, schema in schemas.items():
        yield from _schema_facts(f"schema {name}", schema, is_input=name in inputs)


def _referred_to(value, schemas, found):
    if isinstance(value, dict):
        name = value.get("$ref", "").rpartition("/")[2]
        if name and name not in found:
            found.add(name)
            _referred_to(schemas[name], schemas, found)
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        _referred_to(item, schemas, found)
    return found


def _schema_facts(subject, schema, is_input=True):
    yield subject
    if "$ref" in schema:
        yield f"{subject} may be {schema['$ref'].rpartition('/')[2]}"
    if "type" in schema:
        yield f"{subject} may be {schema['type']}"
    yield from (f"{subject} may be {value!r}" for value in schema.get("enum", []))
    if is_input:
        yield from (f"{subject} {bound} {schema[bound]}" for bound in BOUNDS if bound in schema)
    for choice in (*schema.get("anyOf", []), *schema.get("oneOf", [])):
        yield from _schema_facts(subject, choice, is_input)
    if isinstance(schema.get("items"), dict):
        yield from _schema_facts(f"{subject}[]", schema["items"], is_input)
    for name, field in schema.get("properties", {}).items():
        yield from _schema_facts(f"{subject} > {name}", field, is_input)
        if name in schema.get("required", []):
            yield f"{subject} > {name} is {'required' if is_input else 'always given'}"


def command_line():
    with redirect_stdout(StringIO()):
        run(["--version"])  # which registers the commands
    return typer.main.get_command(app)


def command_facts(command, subject="command grove"):
    yield subject
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for parameter in command.params:
        spellings = [*parameter.opts, *parameter.secondary_opts]
        if parameter in arguments:
            spellings = [f"argument {arguments.index(parameter) + 1}"]
        for spelling in spellings:
            yield f"{subject} > {spelling}"
            if parameter.required:
                yield f"{subject} > {spelling} is required"
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_facts(inner, f"{subject} {name}")


def tool_facts(definitions):
    for tool in definitions:
        yield from _schema_facts(f"tool {tool['name']}", tool["inputSchema"])
