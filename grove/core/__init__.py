"""Values, the ontology, the fold, redaction and settings. Kept empty, for start-up time."""
