// Projections of the fold: the graph that a person browses. It can be rebuilt from the revisions.

CREATE CONSTRAINT grove_record IF NOT EXISTS FOR (n:GroveRecord) REQUIRE n.id IS UNIQUE;
CREATE INDEX grove_record_refresh IF NOT EXISTS FOR (n:GroveRecord) ON (n.refresh_at);

CREATE INDEX grove_name IF NOT EXISTS FOR (n:GroveName) ON (n.name);
CREATE INDEX grove_name_record IF NOT EXISTS FOR (n:GroveName) ON (n.record);

CREATE CONSTRAINT grove_inbox IF NOT EXISTS FOR (n:GroveInboxItem) REQUIRE n.id IS UNIQUE;
CREATE INDEX grove_inbox_subject IF NOT EXISTS FOR (n:GroveInboxItem) ON (n.subject);
