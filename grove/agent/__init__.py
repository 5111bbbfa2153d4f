"""The only part that calls a model: the call itself, its budget, the prompts and the ask loop."""
