"""Daemons on one store, under load and under faults. Run it with `python -m ops.fault_run`."""
