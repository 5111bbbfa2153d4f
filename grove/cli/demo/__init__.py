"""The demo: an invented history, played into a home of its own."""
