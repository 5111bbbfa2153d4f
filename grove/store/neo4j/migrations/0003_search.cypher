// Search. Terms are made by grove.domain.terms, so the analyzer only splits at spaces.

CREATE FULLTEXT INDEX grove_turn_terms IF NOT EXISTS FOR (n:GroveTurn) ON EACH [n.scope, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
CREATE FULLTEXT INDEX grove_record_terms IF NOT EXISTS FOR (n:GroveRecord) ON EACH [n.scope, n.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}};
