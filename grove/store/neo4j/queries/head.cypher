// name: head
MATCH (h:GroveHead {id: 1})
RETURN h.recorded_at AS recorded_at, h.seq AS seq, h.epoch AS epoch, h.filling AS filling;

// name: lock_head
// Reads take no locks, so write first. The lock is held until the transaction ends.
MATCH (h:GroveHead {id: 1})
SET h.locked = true
REMOVE h.locked
RETURN h.recorded_at AS recorded_at, h.seq AS seq, h.epoch AS epoch, h.filling AS filling;

// name: set_head
MATCH (h:GroveHead {id: 1}) SET h.recorded_at = $recorded_at, h.seq = $seq, h.epoch = $epoch;
