import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grove.cli.connect.json_text import edited, parsed

WORDS = st.text('ab/*,"\\é]', max_size=4)
VALUES = st.recursive(
    st.none() | st.integers(2, 9) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
OBJECTS = st.dictionaries(WORDS, VALUES, max_size=4)


@given(OBJECTS, OBJECTS, st.sampled_from([None, 2, "\t"]))
def test_the_edited_text_means_the_new_data(old, new, indent):
    assert json.loads(edited(json.dumps(old, indent=indent), new)) == new


@pytest.mark.parametrize(
    "text",
    [
        '{"list":[1],"table":{"a":1.50}}',
        '{ "list": [], "table": {} }\n',
        '{\n    "list": [1, 2],\n    "table": {\n        "a": "\\u00e9"\n    }\n}',
        '//\n{\n\t"list": [\n\t\t1 // one, 1\n\t],\n\t/* } */ "table": {"a": "//"} // end\n}\n',
        '{\n  "list": [1,],\n  "table": {\n    // nothing yet\n  },\n}\n',
    ],
    ids=["compact", "empty", "mixed", "comments", "trailing-commas"],
)
def test_adding_and_then_removing_gives_the_same_text_back(text):
    old = parsed(text, comments=True)
    new = copy.deepcopy(old) | {"more": {"x": [1]}, "last": True}
    new["list"].append({"hooks": []})
    new["table"]["grove"] = {"command": "g"}

    added = edited(text, new)

    assert parsed(added, comments=True) == new
    assert edited(added, old) == text
