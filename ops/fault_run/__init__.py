"""Two daemons on one Neo4j, under load and under faults. Run it with `python -m ops.fault_run`."""
