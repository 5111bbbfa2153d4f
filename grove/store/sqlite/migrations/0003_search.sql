-- Search. Terms are made by grove.domain.terms, so the tokenizer only splits at spaces.

CREATE VIRTUAL TABLE turn_terms USING fts5 (scope, terms, tokenize = 'ascii');
CREATE VIRTUAL TABLE record_terms USING fts5 (scope, terms, tokenize = 'ascii');
