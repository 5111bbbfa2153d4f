"""The only part that calls a model: the call itself, its budget, and each provider."""
