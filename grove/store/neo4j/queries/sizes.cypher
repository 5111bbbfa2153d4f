// name: store_extent
// `used` is any number that grows as the store does. Neo4j tells a client no size of its files.
MATCH (n) WITH count(n) AS used RETURN used, 0 AS free, null AS bytes, true AS measurable;

// name: store_parts
// It reads every node, and counts the characters and bytes that Grove put there.
MATCH (t:GroveTurn)
WITH sum(size(t.text) + size(t.path) + size(coalesce(t.detail, ''))) AS text, sum(size(t.terms)) AS terms
UNWIND [['turns', text], ['turn_terms', terms]] AS part RETURN part[0] AS name, part[1] AS bytes
UNION ALL
MATCH (v:GroveVector) RETURN 'vectors' AS name, sum(size(v.data)) AS bytes
UNION ALL
MATCH (c:GroveConversation) RETURN 'conversations' AS name, sum(size(c.doc)) AS bytes
UNION ALL
MATCH (r:GroveRecord) RETURN 'records' AS name, sum(size(r.doc)) AS bytes
UNION ALL
MATCH (:GroveRecord)-[l]->(:GroveRecord) WHERE l.slot STARTS WITH 'link:'
RETURN 'links' AS name, sum(size(toStringOrNull(l.doc))) AS bytes
UNION ALL
MATCH (n:GroveRevision|GroveReceipt) RETURN 'revisions' AS name, sum(size(n.doc)) AS bytes
UNION ALL
MATCH (e:GroveEntry) RETURN 'entries' AS name, sum(size(e.doc)) AS bytes;
