"""For a longer run, on both stores, set GROVE_TEST_FUZZ_EXAMPLES to the number for each route."""

import os

import pytest
import schemathesis
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.support.grove import link, put
from tests.support.serving import served

LONG_RUN = int(os.environ.get("GROVE_TEST_FUZZ_EXAMPLES", "0"))
# Random names find nothing, so half of the cases use these and get past the look-up.
REAL = {"project": "atlas", "id": "atlas/task:ship", "from": "person:ann", "to": "task:ship"}
REAL |= {"by": "decision:db", "verb": "owns", "type": "task", "status": "done"}


@schemathesis.serializer("application/jsonl")
def as_lines(context, value):
    return value if isinstance(value, bytes) else str(value).encode(errors="replace")


def with_real_names(value):
    if isinstance(value, list):
        return [with_real_names(item) for item in value]
    if isinstance(value, dict):
        return {
            key: REAL.get(key, item) if isinstance(item, str) else with_real_names(item)
            for key, item in value.items()
        }
    return value


def fuzz(http, operation):
    """The cases that got a 5xx."""
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])
    faults = []

    @settings(max_examples=LONG_RUN or 3, phases=[Phase.generate])
    @given(cases)
    def attempt(case):
        for adapt in (lambda value: value, with_real_names):
            case.path_parameters = adapt(case.path_parameters)
            case.query, case.body = adapt(case.query), adapt(case.body)
            request = case.as_transport_kwargs(base_url=str(http.base_url))
            body = {"content": request.get("data"), "json": request.get("json")}
            response = http.request(case.method, request["url"], params=request["params"], **body)
            if response.status_code >= 500:
                faults.append(
                    (operation.label, request["url"], case.query, case.body, response.text)
                )

    attempt()
    return faults[:2]


@pytest.mark.parametrize("store", ["sqlite", "neo4j"] if LONG_RUN else ["sqlite"], indirect=True)
def test_no_request_made_from_the_openapi_document_gets_a_500(grove):
    grove.say("Ann ships billing.")
    grove.direct(
        put("task:ship", title="Ship billing", status="open"),
        put("person:ann", title="Ann"),
        put("decision:db", title="Use Postgres", status="accepted"),
        link("person:ann", "owns", "task:ship"),
    )
    with served(grove) as http:
        schema = schemathesis.openapi.from_dict(http.get("/openapi.json").json())
        operations = [result.ok() for result in schema.get_all_operations()]
        operations.sort(key=lambda operation: "forget" in operation.path)

        assert len(operations) > 25
        assert [fault for operation in operations for fault in fuzz(http, operation)] == []
        assert http.get("/v1/status").status_code == 200
