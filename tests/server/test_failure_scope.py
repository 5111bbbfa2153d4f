"""A provider's error may repeat the prompt, so it is as private as the batch that caused it."""

import pytest

from tests.support.model import error


@pytest.mark.parametrize("status", [400, 401, 500])
def test_an_error_that_repeats_the_prompt_shows_no_other_projects_words(open_grove, model, status):
    grove = open_grove(model=model.settings)
    words = {"vault": "quillfish", "atlas": "marlinspike"}
    for project, word in words.items():
        grove.say(f"We decided to use {word} for billing.", project=project, conversation=project)
    model.always = lambda request: error(
        status, str([w for w in words.values() if w in str(request)])
    )
    grove.run("update")
    scoped = grove.as_token("ann", projects=["atlas"], access="admin", owner="owner")

    assert "quillfish" in str(grove.failures())
    assert "quillfish" not in f"{scoped.failures()} {scoped.status()}"
