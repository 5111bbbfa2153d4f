"""Keeps this home's daemon running: under systemd, under launchd, or else detached."""
