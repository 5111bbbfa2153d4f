"""From sizes of text to a model's tokens, without a tokenizer."""

# For a limit that must hold: prose takes about four, and ids, dates and other scripts fewer.
BYTES_PER_TOKEN = 3
# For an estimate of what a prompt costs.
CHARACTERS_PER_TOKEN = 3.5


def estimated_tokens(characters: int) -> int:
    return round(characters / CHARACTERS_PER_TOKEN)
