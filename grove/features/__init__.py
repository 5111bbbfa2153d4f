"""What users ask of Grove, each built from the phases, the graph and the store."""
