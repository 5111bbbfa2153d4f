// name: add_mention
UNWIND $rows AS row
CREATE (m:GroveMention) SET m = row;

// name: delete_mention
UNWIND $rows AS row
MATCH (m:GroveMention {name: row.name, holder: row.holder}) WHERE m.number = row.number
DETACH DELETE m;

// name: clear_mentions
MATCH (m:GroveMention) DETACH DELETE m;

// name: mention_holders
MATCH (m:GroveMention) USING INDEX m:GroveMention(name, holder)
WHERE m.name IN $names AND m.holder IS NOT NULL
RETURN DISTINCT m.holder AS holder;

// name: threads_of_family
MATCH (t:GroveThreadIndex {family: $family}) RETURN t.thread AS thread;

// name: entries_holding
MATCH (e:GroveEntry {kind: $kind}) USING INDEX e:GroveEntry(kind, key)
WHERE e.key IS NOT NULL AND any(text IN $texts WHERE e.doc CONTAINS text)
RETURN e.key AS key, e.doc AS doc;
