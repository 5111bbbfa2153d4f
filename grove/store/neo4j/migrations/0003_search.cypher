// Search. Terms are made by grove.domain.terms, so the analyzer only splits at spaces.

CREATE FULLTEXT INDEX grove_turn_terms IF NOT EXISTS FOR (n:GroveTurn) ON EACH [n.scope, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE FULLTEXT INDEX grove_record_terms IF NOT EXISTS FOR (n:GroveRecord) ON EACH [n.scope, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};

// A record gets a new entry each time that it is indexed, so readers can ask for what is new.
CREATE INDEX grove_record_entry IF NOT EXISTS FOR (n:GroveRecord) ON (n.entry);

// A cache. `key` is a turn's seq or a record's entry, as `kind` says.
CREATE CONSTRAINT grove_vector IF NOT EXISTS
FOR (n:GroveVector) REQUIRE (n.model, n.kind, n.key) IS UNIQUE;
CREATE INDEX grove_vector_entry IF NOT EXISTS FOR (n:GroveVector) ON (n.kind, n.key);
