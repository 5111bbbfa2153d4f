// name: requests_in_threads
// What people typed, and the plans that they approved. Newest first.
MATCH (t:GroveTurn) USING INDEX t:GroveTurn(thread, seq)
WHERE t.thread IN $threads AND t.seq > 0
    AND (t.role = 'human' OR t.role = 'agent' AND t.detail CONTAINS '"approved":true')
RETURN t.seq AS seq ORDER BY t.at DESC, t.seq DESC LIMIT $limit;
