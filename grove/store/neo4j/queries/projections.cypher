// name: put_record
// The label comes from a type that the ontology has validated.
UNWIND $rows AS row
MERGE (r:GroveRecord {id: row.id})
ON CREATE SET r:$(row.label), r.visited_at = 0
FOREACH (name IN coalesce(r.attribute_names, []) | REMOVE r[name])
SET r += row.attributes, r.aliases = row.aliases, r.attribute_names = keys(row.attributes)
SET r += row {.project, .type, .refresh_at, .status, .basis, .standing, .active, .title, .body, .kept, .doc},
    r.valid_from = CASE WHEN row.valid_from IS NOT NULL
        THEN datetime('1970-01-01T00:00Z') + duration({microseconds: row.valid_from}) END,
    r.valid_to = CASE WHEN row.valid_to IS NOT NULL
        THEN datetime('1970-01-01T00:00Z') + duration({microseconds: row.valid_to}) END,
    r.recorded_at = CASE WHEN row.recorded_at IS NOT NULL
        THEN datetime('1970-01-01T00:00Z') + duration({microseconds: row.recorded_at}) END;
// The relationships that are there only to be browsed. put_conversation adds to them.
UNWIND $rows AS row
MATCH (r:GroveRecord {id: row.id})
CALL (r) {
    MATCH (r)-[e:QUOTES|SAID_IN|CONCERNS]->(other:GroveTurn|GroveConversation|GroveFile)
    DELETE e
    WITH other WHERE other:GroveFile AND NOT EXISTS { (other)--() }
    DELETE other
}
CALL (r) {
    MATCH (v:GroveRevision {subject: r.id}) WHERE NOT EXISTS { (v)-[:REVISES]->() }
    CREATE (v)-[:REVISES]->(r)
}
CALL (r) {
    WITH r WHERE r.project <> '' AND NOT EXISTS { (r)-[:IN_PROJECT]->(:GroveProject) }
    MERGE (p:GroveProject {slug: r.project})
    CREATE (r)-[:IN_PROJECT]->(p)
}
CALL (r, row) {
    UNWIND row.files AS path
    MERGE (f:GroveFile {project: r.project, path: path})
    MERGE (r)-[:CONCERNS {by_path: true}]->(f)
}
CALL (r, row) {
    UNWIND row.quotes AS quoted
    MATCH (t:GroveTurn {id: quoted.turn})
    CREATE (r)-[:QUOTES {quote: quoted.quote}]->(t)
    WITH DISTINCT r, t.thread AS thread
    MATCH (c:GroveConversation {thread: thread})
    CREATE (r)-[:SAID_IN]->(c)
}
CALL (r) {
    MATCH (r)-[:SAID_IN]->(:GroveConversation)-[:CHANGED]->(f:GroveFile)
    WITH DISTINCT r, f, last(split(f.path, '/')) AS name
    WHERE r.title CONTAINS name OR r.body CONTAINS name OR EXISTS {
        (r)-[:QUOTES]->(t) WHERE f.path IN t.files OR t.role <> 'tool' AND t.text CONTAINS name
    }
    MERGE (r)-[:CONCERNS]->(f)
};

// name: delete_record
UNWIND $rows AS row
MATCH (c:GroveCitation {record: row.id}) DETACH DELETE c;
UNWIND $rows AS row
MATCH (s:GroveListEntry {record: row.id}) DETACH DELETE s;
UNWIND $rows AS row
MATCH (r:GroveRecord {id: row.id})
UNWIND [(r)-[l]-(:GroveRecord) | l.slot] AS slot
MATCH (s:GroveLinkSpan {slot: slot}) DETACH DELETE s;
UNWIND $rows AS row
MATCH (r:GroveRecord {id: row.id})
WITH r, [(r)-[:CONCERNS|IN_PROJECT]->(other:GroveFile|GroveProject) | other] AS others
DETACH DELETE r
WITH others UNWIND others AS other
WITH DISTINCT other WHERE NOT EXISTS { (other)--() }
DETACH DELETE other;

// name: records_by_id
MATCH (r:GroveRecord) WHERE r.id IN $ids RETURN r.id AS id, r.refresh_at AS refresh_at, r.doc AS doc;

// name: record_ids
MATCH (r:GroveRecord)
WHERE r.id > $after
    AND ($projects IS NULL OR r.project IN $projects)
    AND ($type IS NULL OR r.type = $type)
RETURN r.id AS id ORDER BY id LIMIT $limit;

// name: record_ids_around
MATCH (r:GroveRecord) WHERE r.id < $id RETURN r.id AS id ORDER BY id DESC LIMIT $each_side
UNION ALL
MATCH (r:GroveRecord) WHERE r.id > $id RETURN r.id AS id ORDER BY id LIMIT $each_side;

// name: least_visited_records
MATCH (r:GroveRecord) USING INDEX r:GroveRecord(visited_at, id)
WHERE r.visited_at >= 0 AND r.id IS NOT NULL
RETURN r.id AS id ORDER BY r.visited_at, r.id LIMIT $limit;

// name: note_visit
UNWIND $rows AS row
MATCH (r:GroveRecord {id: row.id}) SET r.visited_at = row.at;

// name: records_to_refresh
MATCH (r:GroveRecord) WHERE r.refresh_at <= $now RETURN r.id AS id;

// name: count_records
MATCH (r:GroveRecord) RETURN count(r) AS count;

// name: delete_links
UNWIND $rows AS row
MATCH (a:GroveRecord {id: row.source}), (b:GroveRecord {id: row.target})
WITH a, b, row.slot AS slot
MATCH (a)-[l]->(b) WHERE l.slot = slot DELETE l;
UNWIND $rows AS row
MATCH (s:GroveLinkSpan {slot: row.slot}) DETACH DELETE s;

// name: add_link
// The relationship type comes from a verb that the ontology has validated.
UNWIND $rows AS row
MATCH (a:GroveRecord {id: row.source}), (b:GroveRecord {id: row.target})
CREATE (a)-[l:$(toUpper(row.verb))]->(b)
SET l = row {.slot, .basis, .standing, .doc},
    l.valid_from = datetime('1970-01-01T00:00Z') + duration({microseconds: row.valid_from}),
    l.valid_to = CASE WHEN row.valid_to IS NOT NULL
        THEN datetime('1970-01-01T00:00Z') + duration({microseconds: row.valid_to}) END
WITH l WHERE l.standing <> 'proposed' AND (l.valid_to IS NULL OR l.valid_from < l.valid_to)
CREATE (:GroveLinkSpan {slot: l.slot, starts: l.valid_from, ends: l.valid_to});

// name: links_touching
// Here and below, a relationship without Grove's own properties is a user's, and is passed over.
MATCH (r:GroveRecord) WHERE r.id IN $records
MATCH (r)-[l]-(:GroveRecord) WHERE l.slot STARTS WITH 'link:' AND l.doc IS NOT NULL
WITH DISTINCT l RETURN l.doc AS doc;

// name: count_links
// All, less the few that do not hold. Neo4j keeps the count of each label.
MATCH (s:GroveLinkSpan)
WITH count(s) AS every
WITH every, datetime('1970-01-01T00:00Z') + duration({microseconds: $now}) AS now
RETURN every
    - COUNT { MATCH (s:GroveLinkSpan) USING INDEX s:GroveLinkSpan(starts) WHERE s.starts > now }
    - COUNT { MATCH (s:GroveLinkSpan) USING INDEX s:GroveLinkSpan(ends) WHERE s.ends <= now }
    AS count;

// name: count_links_among
WITH datetime('1970-01-01T00:00Z') + duration({microseconds: $now}) AS now
MATCH (r:GroveRecord)-[l]->(other:GroveRecord) USING INDEX r:GroveRecord(id)
WHERE r.id IN $records AND other.id IN $records AND l.slot STARTS WITH 'link:' AND l.doc IS NOT NULL
    AND l.standing <> 'proposed' AND l.valid_from <= now AND (l.valid_to IS NULL OR now < l.valid_to)
RETURN count(DISTINCT l.slot) AS count;

// name: hubs_among
// A node knows its degree. Relationships that are only browsed count too, which does no harm.
MATCH (r:GroveRecord) WHERE r.id IN $records
    AND (COUNT { (r)-->() } > $most OR COUNT { (r)<--() } > $most)
RETURN r.id AS id;

// name: latest_links
// For each verb and direction, those that hold and lead into one of the projects, if any are given.
WITH datetime('1970-01-01T00:00Z') + duration({microseconds: $now}) AS now
MATCH (r:GroveRecord {id: $record})-[l]-(other:GroveRecord)
WHERE l.slot STARTS WITH 'link:' AND toLower(type(l)) IN $verbs AND l.standing <> 'proposed'
    AND l.valid_from <= now AND (l.valid_to IS NULL OR now < l.valid_to)
    AND ($projects IS NULL OR other.project IN $projects)
WITH r, l, other ORDER BY l.valid_from DESC
// Those from decisions and conventions count apart, so that a crowd of events does not hide them.
WITH type(l) AS verb, startNode(l) = r AS leaves,
    startNode(l) = other AND other.type IN ['decision', 'convention'] AS is_a_ruling,
    collect(l)[..$limit] AS latest
UNWIND latest AS l
WITH l WHERE l.doc IS NOT NULL RETURN l.doc AS doc;

// name: delete_names
UNWIND $rows AS row
MATCH (n:GroveName {record: row.record}) DETACH DELETE n;

// name: add_name
UNWIND $rows AS row
CREATE (n:GroveName) SET n = row;

// name: records_named
MATCH (n:GroveName) WHERE n.name IN $names RETURN n.name AS name, n.kind AS kind, n.record AS record;

// name: delete_inbox_items
UNWIND $rows AS row
MATCH (i:GroveInboxItem {subject: row.subject}) DETACH DELETE i;

// name: add_inbox_item
UNWIND $rows AS row
CREATE (i:GroveInboxItem) SET i = row;

// name: inbox
MATCH (i:GroveInboxItem) USING INDEX i:GroveInboxItem(place)
WHERE i.place > $after AND i.visibility IN $visibilities
WITH i ORDER BY i.place LIMIT $limit RETURN i.doc AS doc;

// name: inbox_visibilities
MATCH (i:GroveInboxItem) WHERE i.visibility IS NOT NULL RETURN i.visibility AS visibility, count(*) AS count;

// name: inbox_subjects
MATCH (i:GroveInboxItem) RETURN DISTINCT i.subject AS subject;

// name: inbox_item
MATCH (i:GroveInboxItem {id: $id}) RETURN i.doc AS doc;

// name: clear_projections
MATCH (n:GroveRecord|GroveName|GroveInboxItem|GroveCitation|GroveConversation|GroveWorkKey)
DETACH DELETE n;
MATCH (n:GroveFile|GroveProject|GroveListEntry|GroveLinkSpan) DETACH DELETE n;

// name: links_by_direction
MATCH (r:GroveRecord)-[l]->(:GroveRecord) WHERE r.id IN $records AND toLower(type(l)) IN $outgoing
    AND l.slot STARTS WITH 'link:' AND l.doc IS NOT NULL
RETURN l.doc AS doc
UNION
MATCH (r:GroveRecord)<-[l]-(:GroveRecord) WHERE r.id IN $records AND toLower(type(l)) IN $incoming
    AND l.slot STARTS WITH 'link:' AND l.doc IS NOT NULL
RETURN l.doc AS doc;

// name: kept_records
MATCH (r:GroveRecord {kept: true}) RETURN r.id AS id;

// name: delete_citations
UNWIND $rows AS row
MATCH (c:GroveCitation {record: row.record}) DETACH DELETE c;

// name: add_citation
UNWIND $rows AS row
CREATE (c:GroveCitation) SET c = row;

// name: records_citing
MATCH (c:GroveCitation) WHERE c.turn IN $turns RETURN DISTINCT c.record AS record ORDER BY record;

// name: records_resting_on
MATCH (t:GroveTurn {thread: $thread}) USING INDEX t:GroveTurn(thread, seq) WHERE t.seq > 0
WITH collect(t.id) AS turns
MATCH (c:GroveCitation) WHERE c.turn IN turns RETURN DISTINCT c.record AS record ORDER BY record;
