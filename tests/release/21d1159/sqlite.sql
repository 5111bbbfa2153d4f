-- Invented data.
CREATE TABLE head (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    recorded_at INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    epoch INTEGER NOT NULL
);
INSERT INTO head (id, recorded_at, seq, epoch) VALUES (1, 1790240400000009, 6, 2);
CREATE TABLE turns (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    conversation TEXT NOT NULL,
    thread TEXT NOT NULL,
    owner TEXT NOT NULL,
    audience TEXT NOT NULL,
    role TEXT NOT NULL,
    speaker TEXT NOT NULL,
    at INTEGER NOT NULL,
    recorded_at INTEGER NOT NULL,
    path TEXT NOT NULL,
    line INTEGER NOT NULL,
    locator TEXT,
    text TEXT NOT NULL
);
INSERT INTO turns (seq, id, project, conversation, thread, owner, audience, role, speaker, at, recorded_at, path, line, locator, text) VALUES (1, 'turn-1', 'atlas', 'c1', '0d3f78071ac2836e3113', 'owner', 'owner', 'human', 'human', 1789981200000000, 1789981200000000, '/logs/c1.jsonl', 1, NULL, 'Retry three times.');
INSERT INTO turns (seq, id, project, conversation, thread, owner, audience, role, speaker, at, recorded_at, path, line, locator, text) VALUES (3, 'turn-3', 'atlas', 'c1', '0d3f78071ac2836e3113', 'owner', 'owner', 'human', 'human', 1789981200000000, 1789981200000000, '/logs/c1.jsonl', 3, NULL, '请迁移 🌳');
INSERT INTO turns (seq, id, project, conversation, thread, owner, audience, role, speaker, at, recorded_at, path, line, locator, text) VALUES (4, 'turn-4', 'atlas', 'c1', '0d3f78071ac2836e3113', 'owner', 'owner', 'human', 'human', 1789981200000000, 1789981200000002, '/logs/c1.jsonl', 1, NULL, 'Still unread.');
INSERT INTO turns (seq, id, project, conversation, thread, owner, audience, role, speaker, at, recorded_at, path, line, locator, text) VALUES (5, '00000000000000000000000000000001', 'ledger', 'c2', 'cbf830d66365e766d89c', 'owner', 'owner', 'human', 'human', 1790240400000000, 1790240400000000, '/logs/c2.jsonl', 1, NULL, 'Invoices are numbered per customer.');
INSERT INTO turns (seq, id, project, conversation, thread, owner, audience, role, speaker, at, recorded_at, path, line, locator, text) VALUES (6, '00000000000000000000000000000002', 'ledger', 'c2', 'cbf830d66365e766d89c', 'owner', 'owner', 'agent', 'agent', 1790240400000000, 1790240400000001, '/logs/c2.jsonl', 1, NULL, 'Noted.');
CREATE TABLE revisions (
    subject TEXT NOT NULL,
    revision INTEGER NOT NULL,
    recorded_at INTEGER NOT NULL,
    source TEXT,
    target TEXT,
    doc TEXT NOT NULL,
    PRIMARY KEY (subject, revision)
);
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('atlas/task:ship-billing', 1, 1789981200000003, NULL, NULL, '{"subject":"atlas/task:ship-billing","revision":1,"op":"put","fields":{"attributes":{"points":2.5},"status":"open","title":"Ship billing"},"said_at":"2026-09-21T09:00:00.000003Z","recorded_at":"2026-09-21T09:00:00.000003Z","basis":"inferred","project":"atlas","author":"owner","token":"owner","receipt":"r65bfa7994a403"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('atlas/blocker:vendor-api', 1, 1789981200000003, NULL, NULL, '{"subject":"atlas/blocker:vendor-api","revision":1,"op":"put","fields":{"title":"The vendor API is down"},"said_at":"2026-09-21T09:00:00.000003Z","position":1,"valid_from":"2026-09-18T09:00:00.000000Z","recorded_at":"2026-09-21T09:00:00.000003Z","basis":"inferred","project":"atlas","author":"owner","token":"owner","receipt":"r65bfa7994a403"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('link:bab7bb45d02763952551', 1, 1789981200000003, 'atlas/blocker:vendor-api', 'atlas/task:ship-billing', '{"subject":"link:bab7bb45d02763952551","revision":1,"op":"link","fields":{"from":"atlas/blocker:vendor-api","to":"atlas/task:ship-billing","verb":"blocks"},"said_at":"2026-09-21T09:00:00.000003Z","position":2,"recorded_at":"2026-09-21T09:00:00.000003Z","basis":"inferred","project":"atlas","author":"owner","token":"owner","receipt":"r65bfa7994a403"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('atlas/decision:retry-thrice', 1, 1790067600000000, NULL, NULL, '{"subject":"atlas/decision:retry-thrice","revision":1,"op":"put","fields":{"status":"accepted","title":"Retry three times"},"said_at":"2026-09-22T09:00:00.000000Z","recorded_at":"2026-09-22T09:00:00.000000Z","basis":"stated","project":"atlas","author":"owner","token":"owner","receipt":"r65c0e976c0400"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('atlas/decision:back-off', 1, 1790154000000000, NULL, NULL, '{"subject":"atlas/decision:back-off","revision":1,"op":"put","fields":{"status":"accepted","title":"Back off exponentially"},"said_at":"2026-09-23T09:00:00.000000Z","recorded_at":"2026-09-23T09:00:00.000000Z","basis":"stated","project":"atlas","author":"owner","token":"owner","receipt":"r65c22b5436400"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('link:d21952430178295cbf85', 1, 1790154000000000, 'atlas/decision:back-off', 'atlas/decision:retry-thrice', '{"subject":"link:d21952430178295cbf85","revision":1,"op":"link","fields":{"from":"atlas/decision:back-off","to":"atlas/decision:retry-thrice","verb":"supersedes"},"said_at":"2026-09-23T09:00:00.000000Z","position":1,"recorded_at":"2026-09-23T09:00:00.000000Z","basis":"stated","project":"atlas","author":"owner","token":"owner","receipt":"r65c22b5436400"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('atlas/decision:retry-thrice', 2, 1790154000000000, NULL, NULL, '{"subject":"atlas/decision:retry-thrice","revision":2,"op":"supersede","fields":{"by":"atlas/decision:back-off","verb":"supersedes"},"said_at":"2026-09-23T09:00:00.000000Z","position":2,"recorded_at":"2026-09-23T09:00:00.000000Z","basis":"stated","project":"atlas","author":"owner","token":"owner","receipt":"r65c22b5436400"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('atlas/task:ship-billing', 2, 1790154000000001, NULL, NULL, '{"subject":"atlas/task:ship-billing","revision":2,"op":"put","fields":{"status":"done"},"said_at":"2026-09-23T09:00:00.000001Z","recorded_at":"2026-09-23T09:00:00.000001Z","basis":"inferred","project":"atlas","author":"owner","token":"owner","receipt":"r65c22b5436401"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('atlas/task:ship-billing', 3, 1790154000000002, NULL, NULL, '{"subject":"atlas/task:ship-billing","revision":3,"op":"retract","said_at":"2026-09-23T09:00:00.000002Z","recorded_at":"2026-09-23T09:00:00.000002Z","basis":"inferred","reason":"it was never so","target":2,"project":"atlas","author":"owner","token":"owner","receipt":"r65c22b5436402"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('atlas/decision:drop-sms', 1, 1790154000000003, NULL, NULL, '{"subject":"atlas/decision:drop-sms","revision":1,"op":"put","fields":{"status":"accepted","title":"Drop SMS"},"said_at":"2026-09-23T09:00:00.000003Z","recorded_at":"2026-09-23T09:00:00.000003Z","basis":"inferred","project":"atlas","author":"owner","token":"owner","receipt":"r65c22b5436403"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('atlas/system:ledger', 1, 1790154000000004, NULL, NULL, '{"subject":"atlas/system:ledger","revision":1,"op":"put","fields":{"body":"[forgotten]","title":"Ledger"},"said_at":"2026-09-23T09:00:00.000004Z","recorded_at":"2026-09-23T09:00:00.000004Z","basis":"inferred","erased":true,"project":"atlas","author":"owner","token":"owner","receipt":"r65c22b5436404"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('ledger/decision:numbering', 1, 1790240400000002, NULL, NULL, '{"subject":"ledger/decision:numbering","revision":1,"op":"put","fields":{"status":"accepted","title":"Number per customer"},"said_at":"2026-09-24T09:00:00.000002Z","recorded_at":"2026-09-24T09:00:00.000002Z","basis":"stated","evidence":[{"source":"human in c2","locator":"00000000000000000000000000000001","quote":"numbered per customer","checked":true,"project":"ledger"}],"project":"ledger","author":"owner","token":"owner","receipt":"r65c36d31ac402"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('ledger/convention:rounding', 1, 1790240400000002, NULL, NULL, '{"subject":"ledger/convention:rounding","revision":1,"op":"put","fields":{"status":"active","title":"Round last"},"said_at":"2026-09-24T09:00:00.000002Z","position":1,"recorded_at":"2026-09-24T09:00:00.000002Z","basis":"inferred","evidence":[{"quote":"never round before summing","project":"ledger"}],"project":"ledger","author":"owner","token":"owner","receipt":"r65c36d31ac402"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('person:ann', 1, 1790240400000002, NULL, NULL, '{"subject":"person:ann","revision":1,"op":"put","fields":{"aliases":["A. Okafor"],"title":"Ann"},"said_at":"2026-09-24T09:00:00.000002Z","position":2,"recorded_at":"2026-09-24T09:00:00.000002Z","basis":"inferred","project":"ledger","author":"owner","token":"owner","receipt":"r65c36d31ac402"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('ledger/observation:latency', 1, 1790240400000002, NULL, NULL, '{"subject":"ledger/observation:latency","revision":1,"op":"put","fields":{"title":"Export takes 4 s","verify":{"due":"2026-12-01T23:59:59.999999Z"}},"said_at":"2026-09-24T09:00:00.000002Z","position":3,"recorded_at":"2026-09-24T09:00:00.000002Z","basis":"inferred","project":"ledger","author":"owner","token":"owner","receipt":"r65c36d31ac402"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('link:b523ab864fa79c70ea18', 1, 1790240400000002, 'person:ann', 'ledger/decision:numbering', '{"subject":"link:b523ab864fa79c70ea18","revision":1,"op":"link","fields":{"from":"person:ann","to":"ledger/decision:numbering","verb":"owns"},"said_at":"2026-09-24T09:00:00.000002Z","position":4,"recorded_at":"2026-09-24T09:00:00.000002Z","basis":"inferred","project":"ledger","author":"owner","token":"owner","receipt":"r65c36d31ac402"}');
INSERT INTO revisions (subject, revision, recorded_at, source, target, doc) VALUES ('ledger/decision:numbering', 2, 1790240400000003, NULL, NULL, '{"subject":"ledger/decision:numbering","revision":2,"op":"put","fields":{"body":"One sequence for all."},"said_at":"2026-09-24T09:00:00.000003Z","recorded_at":"2026-09-24T09:00:00.000003Z","basis":"inferred","project":"ledger","author":"owner","token":"owner","receipt":"r65c36d31ac403"}');
CREATE TABLE receipts (
    id TEXT PRIMARY KEY,
    operation TEXT UNIQUE,
    project TEXT NOT NULL,
    recorded_at INTEGER NOT NULL,
    doc TEXT NOT NULL
);
INSERT INTO receipts (id, operation, project, recorded_at, doc) VALUES ('r65bfa7994a401', NULL, 'atlas', 1789981200000001, '{"receipt":{"id":"r65bfa7994a401","operation_id":null,"recorded_at":"2026-09-21T09:00:00.000001Z","replayed":false,"items":[],"project":"atlas","author":"owner","token":"owner","run":null},"operation":null,"payload":"1db197acf263ba3ab581"}');
INSERT INTO receipts (id, operation, project, recorded_at, doc) VALUES ('r65bfa7994a403', 'd6d0b26cb408e7c095e7', 'atlas', 1789981200000003, '{"receipt":{"id":"r65bfa7994a403","operation_id":"first","recorded_at":"2026-09-21T09:00:00.000003Z","replayed":false,"items":[{"op":"put","record":"atlas/task:ship-billing","outcome":"written","revision":1,"status":"open","standing":"current","reason":null,"link":null},{"op":"put","record":"atlas/blocker:vendor-api","outcome":"written","revision":1,"status":"open","standing":"current","reason":null,"link":null},{"op":"link","record":"atlas/blocker:vendor-api","outcome":"written","revision":1,"status":"open","standing":"current","reason":null,"link":"link:bab7bb45d02763952551"}],"project":"atlas","author":"owner","token":"owner","run":null},"operation":"d6d0b26cb408e7c095e7","payload":"58245e68f94e26822638"}');
INSERT INTO receipts (id, operation, project, recorded_at, doc) VALUES ('r65c0e976c0400', NULL, 'atlas', 1790067600000000, '{"receipt":{"id":"r65c0e976c0400","operation_id":null,"recorded_at":"2026-09-22T09:00:00.000000Z","replayed":false,"items":[{"op":"put","record":"atlas/decision:retry-thrice","outcome":"written","revision":1,"status":"accepted","standing":"current","reason":null,"link":null}],"project":"atlas","author":"owner","token":"owner","run":null},"operation":null,"payload":"3015fcfc43347016082d"}');
INSERT INTO receipts (id, operation, project, recorded_at, doc) VALUES ('r65c22b5436400', NULL, 'atlas', 1790154000000000, '{"receipt":{"id":"r65c22b5436400","operation_id":null,"recorded_at":"2026-09-23T09:00:00.000000Z","replayed":false,"items":[{"op":"put","record":"atlas/decision:back-off","outcome":"written","revision":1,"status":"accepted","standing":"current","reason":null,"link":null},{"op":"supersede","record":"atlas/decision:retry-thrice","outcome":"written","revision":2,"status":"accepted","standing":"superseded","reason":null,"link":null}],"project":"atlas","author":"owner","token":"owner","run":null},"operation":null,"payload":"c2d448433546268131b3"}');
INSERT INTO receipts (id, operation, project, recorded_at, doc) VALUES ('r65c22b5436401', NULL, 'atlas', 1790154000000001, '{"receipt":{"id":"r65c22b5436401","operation_id":null,"recorded_at":"2026-09-23T09:00:00.000001Z","replayed":false,"items":[{"op":"put","record":"atlas/task:ship-billing","outcome":"written","revision":2,"status":"done","standing":"current","reason":null,"link":null}],"project":"atlas","author":"owner","token":"owner","run":null},"operation":null,"payload":"6aa00be364e859b2c225"}');
INSERT INTO receipts (id, operation, project, recorded_at, doc) VALUES ('r65c22b5436402', NULL, 'atlas', 1790154000000002, '{"receipt":{"id":"r65c22b5436402","operation_id":null,"recorded_at":"2026-09-23T09:00:00.000002Z","replayed":false,"items":[{"op":"retract","record":"atlas/task:ship-billing","outcome":"written","revision":3,"status":"open","standing":"current","reason":null,"link":null}],"project":"atlas","author":"owner","token":"owner","run":null},"operation":null,"payload":"e4a58d5bc6d5771158f4"}');
INSERT INTO receipts (id, operation, project, recorded_at, doc) VALUES ('r65c22b5436403', NULL, 'atlas', 1790154000000003, '{"receipt":{"id":"r65c22b5436403","operation_id":null,"recorded_at":"2026-09-23T09:00:00.000003Z","replayed":false,"items":[{"op":"put","record":"atlas/decision:drop-sms","outcome":"proposed","revision":1,"status":"proposed","standing":"proposed","reason":"the status ''accepted'' needs a person''s word","link":null}],"project":"atlas","author":"owner","token":"owner","run":null},"operation":null,"payload":"0ba64dafc7bc6e0f67d6"}');
INSERT INTO receipts (id, operation, project, recorded_at, doc) VALUES ('r65c22b5436404', NULL, 'atlas', 1790154000000004, '{"receipt":{"id":"r65c22b5436404","operation_id":null,"recorded_at":"2026-09-23T09:00:00.000004Z","replayed":false,"items":[{"op":"put","record":"atlas/system:ledger","outcome":"written","revision":1,"status":"active","standing":"current","reason":null,"link":null}],"project":"atlas","author":"owner","token":"owner","run":null},"operation":null,"payload":"477dc788b5a37ff1e6e3"}');
INSERT INTO receipts (id, operation, project, recorded_at, doc) VALUES ('r65c36d31ac402', NULL, 'ledger', 1790240400000002, '{"receipt":{"id":"r65c36d31ac402","operation_id":null,"recorded_at":"2026-09-24T09:00:00.000002Z","replayed":false,"items":[{"op":"put","record":"ledger/decision:numbering","outcome":"written","revision":1,"status":"accepted","standing":"current","reason":null,"link":null},{"op":"put","record":"ledger/convention:rounding","outcome":"proposed","revision":1,"status":"proposed","standing":"proposed","reason":"the status ''active'' needs a person''s word; counts as inferred until its quote is found in a person''s turn","link":null},{"op":"put","record":"person:ann","outcome":"written","revision":1,"status":"active","standing":"current","reason":null,"link":null},{"op":"put","record":"ledger/observation:latency","outcome":"written","revision":1,"status":null,"standing":"current","reason":null,"link":null},{"op":"link","record":"person:ann","outcome":"written","revision":1,"status":"active","standing":"current","reason":null,"link":"link:b523ab864fa79c70ea18"}],"project":"ledger","author":"owner","token":"owner","run":null},"operation":null,"payload":"34c8f0514ea368d1e8c8"}');
INSERT INTO receipts (id, operation, project, recorded_at, doc) VALUES ('r65c36d31ac403', NULL, 'ledger', 1790240400000003, '{"receipt":{"id":"r65c36d31ac403","operation_id":null,"recorded_at":"2026-09-24T09:00:00.000003Z","replayed":false,"items":[{"op":"put","record":"ledger/decision:numbering","outcome":"disputed","revision":2,"status":"accepted","standing":"disputed","reason":"a person stated this, and only a person''s word can change it","link":null}],"project":"ledger","author":"owner","token":"owner","run":null},"operation":null,"payload":"cd70c1a3453b9e7a928d"}');
CREATE TABLE entries (
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    weight INTEGER NOT NULL,
    doc TEXT NOT NULL,
    PRIMARY KEY (kind, key)
);
INSERT INTO entries (kind, key, weight, doc) VALUES ('projection', 'built', 0, '{"version":"cf423fb59803f275851b"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('project', 'atlas', 0, '{"slug":"atlas","locators":[]}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('thread', '0d3f78071ac2836e3113', 1, '{"key":"0d3f78071ac2836e3113","project":"atlas","owner":"owner","conversation":"c1","shared":false,"cursor":3,"pending":1,"last_turn_at":"2026-09-21T09:00:00.000000Z","captured_at":"2026-09-21T09:00:00.000002Z","waiting_since":"2026-09-21T09:00:00.000002Z","attempts":0,"attempted_at":null,"batch_turns":null,"failed_turns":0,"parked":false,"off_the_record":false}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('tombstone', 'turn/612cb1858bf45c6c8494', 0, '{"kind":"turn","length":0,"checksum":0,"at":null}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('tombstone', 'revision/db6bfd8be0f3ab181676', 0, '{"kind":"revision","length":0,"checksum":0,"at":null}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('tombstone', 'phrase/46b6789fe45a5707c8a3', 0, '{"kind":"phrase","length":9,"checksum":977,"at":"2026-09-23T09:00:00.000004Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cursor', 'c1', 0, '{"host":"example","path":"/logs/c1.jsonl","position":{"offset":310,"line":0,"fingerprint":"","format":"","state":{}},"passed_over":0}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('project', 'ledger', 0, '{"slug":"ledger","locators":["example.test/acme/ledger"]}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('thread', 'cbf830d66365e766d89c', 2, '{"key":"cbf830d66365e766d89c","project":"ledger","owner":"owner","conversation":"c2","shared":false,"cursor":0,"pending":2,"last_turn_at":"2026-09-24T09:00:00.000000Z","captured_at":"2026-09-24T09:00:00.000001Z","waiting_since":"2026-09-24T09:00:00.000000Z","attempts":0,"attempted_at":null,"batch_turns":null,"failed_turns":0,"parked":false,"off_the_record":false}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('unconfirmed', 'ledger/82671e4dc460d75b7133', 0, '{"subject":"ledger/convention:rounding","revision":1,"project":"ledger","owner":"owner"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('token', '72635e581b80d5d20805c0f29ec31e8102d30f6fe684f4c37be81ea6ef278830', 0, '{"name":"bob","owner":"bob","access":"write","projects":["ledger"],"created_at":"2026-09-24T09:00:00.000003Z","revoked_at":null}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('run', 'update-65c36d31ac404', 0, '{"id":"update-65c36d31ac404","phase":"update","trigger":"request","outcome":"ok","started_at":"2026-09-24T09:00:00.000004Z","finished_at":"2026-09-24T09:00:00.000004Z","looked_at":[],"counts":{"captured":0},"receipts":[],"model":null,"calls":0,"tokens":0,"error":null,"note":"No model is named, so turns wait to be interpreted. They are searchable meanwhile. Set GROVE_MODEL__NAME, or let the working agent take the pending batches."}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('phase', 'update', 0, '{"last_run":"2026-09-24T09:00:00.000004Z","last_success":"2026-09-24T09:00:00.000004Z","paused_until":null,"pause_reason":null,"pauses":0,"paused_under":null}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('run', 'cleanup-65c36d31ac405', 0, '{"id":"cleanup-65c36d31ac405","phase":"cleanup","trigger":"request","outcome":"ok","started_at":"2026-09-24T09:00:00.000005Z","finished_at":"2026-09-24T09:00:00.000008Z","looked_at":["person:ann","atlas/blocker:vendor-api","atlas/decision:back-off","atlas/decision:drop-sms","atlas/decision:retry-thrice","atlas/system:ledger","atlas/task:ship-billing","ledger/convention:rounding","ledger/decision:numbering","ledger/observation:latency"],"counts":{"isolated":2},"receipts":[],"model":null,"calls":0,"tokens":0,"error":null,"note":null}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cleanup_visit', '5952253af2280d6731fa', 0, '{"at":"2026-09-24T09:00:00.000006Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cleanup_visit', '4a6a87e3d86e6f26e3f2', 0, '{"at":"2026-09-24T09:00:00.000007Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cleanup_visit', 'a096edf7dd844738265b', 0, '{"at":"2026-09-24T09:00:00.000007Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cleanup_visit', 'cf1349ea409324bd146a', 0, '{"at":"2026-09-24T09:00:00.000007Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cleanup_visit', '73dc7a6d580ef2dddc60', 0, '{"at":"2026-09-24T09:00:00.000007Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cleanup_visit', 'b05cfb6f22611e20ade9', 0, '{"at":"2026-09-24T09:00:00.000007Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cleanup_visit', 'f1b8f5d6ecfcde83ff11', 0, '{"at":"2026-09-24T09:00:00.000007Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cleanup_visit', '3a50f17bef56a1802eaf', 0, '{"at":"2026-09-24T09:00:00.000008Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cleanup_visit', 'bd05f87a109c52618b65', 0, '{"at":"2026-09-24T09:00:00.000008Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('cleanup_visit', 'e8fcc627af958d39f7fe', 0, '{"at":"2026-09-24T09:00:00.000008Z"}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('phase', 'cleanup', 0, '{"last_run":"2026-09-24T09:00:00.000008Z","last_success":"2026-09-24T09:00:00.000008Z","paused_until":null,"pause_reason":null,"pauses":0,"paused_under":null}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('run', 'consolidate-65c36d31ac409', 0, '{"id":"consolidate-65c36d31ac409","phase":"consolidate","trigger":"request","outcome":"ok","started_at":"2026-09-24T09:00:00.000009Z","finished_at":"2026-09-24T09:00:00.000009Z","looked_at":["atlas/blocker:vendor-api","atlas/task:ship-billing","atlas/decision:retry-thrice","atlas/decision:back-off","atlas/decision:drop-sms","atlas/system:ledger","ledger/convention:rounding","ledger/decision:numbering","ledger/observation:latency","person:ann"],"counts":{},"receipts":[],"model":null,"calls":0,"tokens":0,"error":null,"note":null}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('consolidation', 'progress', 0, '{"rules":"2026-09-24T09:00:00.000003Z","model":null,"summaries":null}');
INSERT INTO entries (kind, key, weight, doc) VALUES ('phase', 'consolidate', 0, '{"last_run":"2026-09-24T09:00:00.000009Z","last_success":"2026-09-24T09:00:00.000009Z","paused_until":null,"pause_reason":null,"pauses":0,"paused_under":null}');
CREATE TABLE records (
    n INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    type TEXT NOT NULL,
    refresh_at INTEGER,
    status TEXT,
    basis TEXT,
    standing TEXT,
    active INTEGER,
    valid_from INTEGER,
    valid_to INTEGER,
    recorded_at INTEGER,
    title TEXT,
    body TEXT,
    doc TEXT
);
INSERT INTO records (n, id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to, recorded_at, title, body, doc) VALUES (1, 'atlas/blocker:vendor-api', 'atlas', 'blocker', NULL, 'open', 'inferred', 'current', 1, 1789722000000000, NULL, 1789981200000003, 'The vendor API is down', '', '{"id":"atlas/blocker:vendor-api","project":"atlas","type":"blocker","title":"The vendor API is down","status":"open","basis":"inferred","standing":"current","active":true,"revision":1,"set_by":{"title":1},"valid_from":"2026-09-18T09:00:00.000000Z","state_from":"2026-09-18T09:00:00.000000Z","created_at":"2026-09-21T09:00:00.000003Z","recorded_at":"2026-09-21T09:00:00.000003Z","reviewed_at":"2026-09-21T09:00:00.000003Z","reason_project":"atlas"}');
INSERT INTO records (n, id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to, recorded_at, title, body, doc) VALUES (2, 'atlas/task:ship-billing', 'atlas', 'task', NULL, 'open', 'inferred', 'current', 1, 1789981200000003, NULL, 1790154000000002, 'Ship billing', '', '{"id":"atlas/task:ship-billing","project":"atlas","type":"task","title":"Ship billing","status":"open","attributes":{"points":2.5},"basis":"inferred","standing":"current","active":true,"revision":3,"set_by":{"status":1,"title":1,"attributes.points":1},"valid_from":"2026-09-21T09:00:00.000003Z","state_from":"2026-09-21T09:00:00.000003Z","created_at":"2026-09-21T09:00:00.000003Z","recorded_at":"2026-09-23T09:00:00.000002Z","reviewed_at":"2026-09-21T09:00:00.000003Z","corrected_at":"2026-09-23T09:00:00.000002Z","reason_project":"atlas","flags":["corrected"]}');
INSERT INTO records (n, id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to, recorded_at, title, body, doc) VALUES (3, 'atlas/decision:retry-thrice', 'atlas', 'decision', NULL, 'accepted', 'stated', 'superseded', 0, 1790067600000000, NULL, 1790154000000000, 'Retry three times', '', '{"id":"atlas/decision:retry-thrice","project":"atlas","type":"decision","title":"Retry three times","status":"accepted","basis":"stated","standing":"superseded","active":false,"revision":2,"set_by":{"status":1,"title":1},"valid_from":"2026-09-22T09:00:00.000000Z","state_from":"2026-09-23T09:00:00.000000Z","created_at":"2026-09-22T09:00:00.000000Z","recorded_at":"2026-09-23T09:00:00.000000Z","reviewed_at":"2026-09-22T09:00:00.000000Z","reason_project":"atlas","replaced_by":"atlas/decision:back-off"}');
INSERT INTO records (n, id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to, recorded_at, title, body, doc) VALUES (4, 'atlas/decision:back-off', 'atlas', 'decision', NULL, 'accepted', 'stated', 'current', 1, 1790154000000000, NULL, 1790154000000000, 'Back off exponentially', '', '{"id":"atlas/decision:back-off","project":"atlas","type":"decision","title":"Back off exponentially","status":"accepted","basis":"stated","standing":"current","active":true,"revision":1,"set_by":{"status":1,"title":1},"valid_from":"2026-09-23T09:00:00.000000Z","state_from":"2026-09-23T09:00:00.000000Z","created_at":"2026-09-23T09:00:00.000000Z","recorded_at":"2026-09-23T09:00:00.000000Z","reviewed_at":"2026-09-23T09:00:00.000000Z","reason_project":"atlas"}');
INSERT INTO records (n, id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to, recorded_at, title, body, doc) VALUES (5, 'atlas/decision:drop-sms', 'atlas', 'decision', NULL, 'proposed', 'inferred', 'proposed', 0, 1790154000000003, NULL, 1790154000000003, 'Drop SMS', '', '{"id":"atlas/decision:drop-sms","project":"atlas","type":"decision","title":"Drop SMS","status":"proposed","basis":"inferred","standing":"proposed","active":false,"revision":1,"set_by":{"title":1},"valid_from":"2026-09-23T09:00:00.000003Z","state_from":"2026-09-23T09:00:00.000003Z","created_at":"2026-09-23T09:00:00.000003Z","recorded_at":"2026-09-23T09:00:00.000003Z","reviewed_at":"2026-09-23T09:00:00.000003Z","reason_project":"atlas","flags":["has_proposal"]}');
INSERT INTO records (n, id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to, recorded_at, title, body, doc) VALUES (6, 'atlas/system:ledger', 'atlas', 'system', NULL, 'active', 'inferred', 'current', 1, 1790154000000004, NULL, 1790154000000004, 'Ledger', '[forgotten]', '{"id":"atlas/system:ledger","project":"atlas","type":"system","title":"Ledger","body":"[forgotten]","status":"active","basis":"inferred","standing":"current","active":true,"revision":1,"set_by":{"body":1,"title":1},"valid_from":"2026-09-23T09:00:00.000004Z","state_from":"2026-09-23T09:00:00.000004Z","created_at":"2026-09-23T09:00:00.000004Z","recorded_at":"2026-09-23T09:00:00.000004Z","reviewed_at":"2026-09-23T09:00:00.000004Z","reason_project":"atlas"}');
INSERT INTO records (n, id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to, recorded_at, title, body, doc) VALUES (7, 'ledger/convention:rounding', 'ledger', 'convention', NULL, 'proposed', 'inferred', 'proposed', 0, 1790240400000002, NULL, 1790240400000002, 'Round last', '', '{"id":"ledger/convention:rounding","project":"ledger","type":"convention","title":"Round last","status":"proposed","basis":"inferred","standing":"proposed","active":false,"revision":1,"set_by":{"title":1},"valid_from":"2026-09-24T09:00:00.000002Z","state_from":"2026-09-24T09:00:00.000002Z","created_at":"2026-09-24T09:00:00.000002Z","recorded_at":"2026-09-24T09:00:00.000002Z","reviewed_at":"2026-09-24T09:00:00.000002Z","reason_project":"ledger","flags":["has_proposal"],"evidence":[{"quote":"never round before summing","project":"ledger"}]}');
INSERT INTO records (n, id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to, recorded_at, title, body, doc) VALUES (8, 'ledger/decision:numbering', 'ledger', 'decision', NULL, 'accepted', 'stated', 'disputed', 1, 1790240400000002, NULL, 1790240400000003, 'Number per customer', '', '{"id":"ledger/decision:numbering","project":"ledger","type":"decision","title":"Number per customer","status":"accepted","basis":"stated","standing":"disputed","active":true,"revision":2,"set_by":{"status":1,"title":1},"valid_from":"2026-09-24T09:00:00.000002Z","state_from":"2026-09-24T09:00:00.000002Z","created_at":"2026-09-24T09:00:00.000002Z","recorded_at":"2026-09-24T09:00:00.000003Z","reviewed_at":"2026-09-24T09:00:00.000002Z","reason_project":"ledger","evidence":[{"source":"human in c2","locator":"00000000000000000000000000000001","quote":"numbered per customer","checked":true,"project":"ledger"}]}');
INSERT INTO records (n, id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to, recorded_at, title, body, doc) VALUES (9, 'ledger/observation:latency', 'ledger', 'observation', NULL, NULL, 'inferred', 'current', 1, 1790240400000002, NULL, 1790240400000002, 'Export takes 4 s', '', '{"id":"ledger/observation:latency","project":"ledger","type":"observation","title":"Export takes 4 s","basis":"inferred","standing":"current","active":true,"revision":1,"set_by":{"title":1},"valid_from":"2026-09-24T09:00:00.000002Z","state_from":"2026-09-24T09:00:00.000002Z","created_at":"2026-09-24T09:00:00.000002Z","recorded_at":"2026-09-24T09:00:00.000002Z","reviewed_at":"2026-09-24T09:00:00.000002Z","reason_project":"ledger","verify":{"due":"2026-12-01T23:59:59.999999Z"}}');
INSERT INTO records (n, id, project, type, refresh_at, status, basis, standing, active, valid_from, valid_to, recorded_at, title, body, doc) VALUES (10, 'person:ann', '', 'person', NULL, 'active', 'inferred', 'current', 1, 1790240400000002, NULL, 1790240400000002, 'Ann', '', '{"id":"person:ann","project":null,"type":"person","title":"Ann","status":"active","aliases":["A. Okafor"],"basis":"inferred","standing":"current","active":true,"revision":1,"set_by":{"aliases":1,"title":1},"valid_from":"2026-09-24T09:00:00.000002Z","state_from":"2026-09-24T09:00:00.000002Z","created_at":"2026-09-24T09:00:00.000002Z","recorded_at":"2026-09-24T09:00:00.000002Z","reviewed_at":"2026-09-24T09:00:00.000002Z","reason_project":"ledger"}');
CREATE TABLE links (
    slot TEXT NOT NULL,
    source TEXT NOT NULL,
    verb TEXT NOT NULL,
    target TEXT NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_to INTEGER,
    basis TEXT NOT NULL,
    standing TEXT NOT NULL,
    doc TEXT NOT NULL
);
INSERT INTO links (slot, source, verb, target, valid_from, valid_to, basis, standing, doc) VALUES ('link:d21952430178295cbf85', 'atlas/decision:back-off', 'supersedes', 'atlas/decision:retry-thrice', 1790154000000000, NULL, 'stated', 'current', '{"id":"link:d21952430178295cbf85","from":"atlas/decision:back-off","verb":"supersedes","to":"atlas/decision:retry-thrice","valid_from":"2026-09-23T09:00:00.000000Z","basis":"stated","revision":1,"recorded_at":"2026-09-23T09:00:00.000000Z","project":"atlas"}');
INSERT INTO links (slot, source, verb, target, valid_from, valid_to, basis, standing, doc) VALUES ('link:bab7bb45d02763952551', 'atlas/blocker:vendor-api', 'blocks', 'atlas/task:ship-billing', 1789981200000003, NULL, 'inferred', 'current', '{"id":"link:bab7bb45d02763952551","from":"atlas/blocker:vendor-api","verb":"blocks","to":"atlas/task:ship-billing","valid_from":"2026-09-21T09:00:00.000003Z","basis":"inferred","revision":1,"recorded_at":"2026-09-21T09:00:00.000003Z","project":"atlas"}');
INSERT INTO links (slot, source, verb, target, valid_from, valid_to, basis, standing, doc) VALUES ('link:b523ab864fa79c70ea18', 'person:ann', 'owns', 'ledger/decision:numbering', 1790240400000002, NULL, 'inferred', 'current', '{"id":"link:b523ab864fa79c70ea18","from":"person:ann","verb":"owns","to":"ledger/decision:numbering","valid_from":"2026-09-24T09:00:00.000002Z","basis":"inferred","revision":1,"recorded_at":"2026-09-24T09:00:00.000002Z","project":"ledger"}');
CREATE TABLE names (
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (name, kind, record)
) WITHOUT ROWID;
INSERT INTO names (name, kind, record) VALUES ('thevendorapiisdown', 'title', 'atlas/blocker:vendor-api');
INSERT INTO names (name, kind, record) VALUES ('vendorapi', 'key', 'atlas/blocker:vendor-api');
INSERT INTO names (name, kind, record) VALUES ('backoff', 'key', 'atlas/decision:back-off');
INSERT INTO names (name, kind, record) VALUES ('backoffexponentially', 'title', 'atlas/decision:back-off');
INSERT INTO names (name, kind, record) VALUES ('dropsms', 'key', 'atlas/decision:drop-sms');
INSERT INTO names (name, kind, record) VALUES ('dropsms', 'title', 'atlas/decision:drop-sms');
INSERT INTO names (name, kind, record) VALUES ('retrythreetimes', 'title', 'atlas/decision:retry-thrice');
INSERT INTO names (name, kind, record) VALUES ('retrythrice', 'key', 'atlas/decision:retry-thrice');
INSERT INTO names (name, kind, record) VALUES ('ledger', 'key', 'atlas/system:ledger');
INSERT INTO names (name, kind, record) VALUES ('ledger', 'title', 'atlas/system:ledger');
INSERT INTO names (name, kind, record) VALUES ('shipbilling', 'key', 'atlas/task:ship-billing');
INSERT INTO names (name, kind, record) VALUES ('shipbilling', 'title', 'atlas/task:ship-billing');
INSERT INTO names (name, kind, record) VALUES ('rounding', 'key', 'ledger/convention:rounding');
INSERT INTO names (name, kind, record) VALUES ('roundlast', 'title', 'ledger/convention:rounding');
INSERT INTO names (name, kind, record) VALUES ('numbering', 'key', 'ledger/decision:numbering');
INSERT INTO names (name, kind, record) VALUES ('numberpercustomer', 'title', 'ledger/decision:numbering');
INSERT INTO names (name, kind, record) VALUES ('exporttakes4s', 'title', 'ledger/observation:latency');
INSERT INTO names (name, kind, record) VALUES ('latency', 'key', 'ledger/observation:latency');
INSERT INTO names (name, kind, record) VALUES ('a.okafor', 'alias', 'person:ann');
INSERT INTO names (name, kind, record) VALUES ('ann', 'key', 'person:ann');
INSERT INTO names (name, kind, record) VALUES ('ann', 'title', 'person:ann');
CREATE TABLE inbox (
    id TEXT PRIMARY KEY,
    subject TEXT NOT NULL,
    doc TEXT NOT NULL
);
INSERT INTO inbox (id, subject, doc) VALUES ('49f012b3fe2d', 'atlas/decision:drop-sms', '{"id":"49f012b3fe2d","record":"atlas/decision:drop-sms","subject":"atlas/decision:drop-sms","outcome":"proposed","kind":"proposal","reason":"the status ''accepted'' needs a person''s word","given_reason":"","op":"put","fields":{"status":"accepted","title":"Drop SMS"},"whole":true,"target":null,"revisions":[1],"against":null,"against_fields":{},"basis":"inferred","evidence":[],"author":"owner","project":"atlas","valid_from":"2026-09-23T09:00:00.000003Z","recorded_at":"2026-09-23T09:00:00.000003Z"}');
INSERT INTO inbox (id, subject, doc) VALUES ('6fc58c024ed6', 'ledger/convention:rounding', '{"id":"6fc58c024ed6","record":"ledger/convention:rounding","subject":"ledger/convention:rounding","outcome":"proposed","kind":"proposal","reason":"the status ''active'' needs a person''s word","given_reason":"","op":"put","fields":{"status":"active","title":"Round last"},"whole":true,"target":null,"revisions":[1],"against":null,"against_fields":{},"basis":"inferred","evidence":[{"source":"","locator":null,"quote":"never round before summing","checked":false,"project":"ledger"}],"author":"owner","project":"ledger","valid_from":"2026-09-24T09:00:00.000002Z","recorded_at":"2026-09-24T09:00:00.000002Z"}');
INSERT INTO inbox (id, subject, doc) VALUES ('c9d5ba3f1bf9', 'ledger/decision:numbering', '{"id":"c9d5ba3f1bf9","record":"ledger/decision:numbering","subject":"ledger/decision:numbering","outcome":"disputed","kind":"dispute","reason":"a person stated this, and only a person''s word can change it","given_reason":"","op":"put","fields":{"body":"One sequence for all."},"whole":true,"target":null,"revisions":[2],"against":1,"against_fields":{},"basis":"inferred","evidence":[],"author":"owner","project":"ledger","valid_from":"2026-09-24T09:00:00.000003Z","recorded_at":"2026-09-24T09:00:00.000003Z"}');
CREATE TABLE record_entries (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    length INTEGER NOT NULL
);
INSERT INTO record_entries (key, id, project, length) VALUES (1, 'atlas/blocker:vendor-api', 'atlas', 0);
INSERT INTO record_entries (key, id, project, length) VALUES (4, 'atlas/decision:back-off', 'atlas', 0);
INSERT INTO record_entries (key, id, project, length) VALUES (5, 'atlas/decision:retry-thrice', 'atlas', 0);
INSERT INTO record_entries (key, id, project, length) VALUES (7, 'atlas/task:ship-billing', 'atlas', 0);
INSERT INTO record_entries (key, id, project, length) VALUES (8, 'atlas/decision:drop-sms', 'atlas', 0);
INSERT INTO record_entries (key, id, project, length) VALUES (10, 'atlas/system:ledger', 'atlas', 11);
INSERT INTO record_entries (key, id, project, length) VALUES (11, 'ledger/convention:rounding', 'ledger', 0);
INSERT INTO record_entries (key, id, project, length) VALUES (13, 'ledger/observation:latency', 'ledger', 0);
INSERT INTO record_entries (key, id, project, length) VALUES (14, 'person:ann', '', 0);
INSERT INTO record_entries (key, id, project, length) VALUES (15, 'ledger/decision:numbering', 'ledger', 0);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence (name, seq) VALUES ('record_entries', 15);
CREATE TABLE vectors (
    model TEXT NOT NULL,
    kind TEXT NOT NULL,
    key INTEGER NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (model, kind, key)
);
CREATE VIRTUAL TABLE turn_terms USING fts5 (scope, terms, tokenize = 'ascii');
INSERT INTO turn_terms (rowid, scope, terms) VALUES (1, 'b1d3a40375362d0743f1', 'retri three time');
INSERT INTO turn_terms (rowid, scope, terms) VALUES (3, 'b1d3a40375362d0743f1', '请 迁 移 请迁 迁移');
INSERT INTO turn_terms (rowid, scope, terms) VALUES (4, 'b1d3a40375362d0743f1', 'still unread');
INSERT INTO turn_terms (rowid, scope, terms) VALUES (5, 'a06a026a60b78f24f67b', 'invoic number per custom');
INSERT INTO turn_terms (rowid, scope, terms) VALUES (6, 'a06a026a60b78f24f67b', 'note');
CREATE VIRTUAL TABLE record_terms USING fts5 (scope, terms, tokenize = 'ascii');
INSERT INTO record_terms (rowid, scope, terms) VALUES (1, 'b1d3a40375362d0743f1', 'vendor api vendor api blocker open');
INSERT INTO record_terms (rowid, scope, terms) VALUES (4, 'b1d3a40375362d0743f1', 'back back exponenti decis accept');
INSERT INTO record_terms (rowid, scope, terms) VALUES (5, 'b1d3a40375362d0743f1', 'retri thrice retri three time decis accept');
INSERT INTO record_terms (rowid, scope, terms) VALUES (7, 'b1d3a40375362d0743f1', 'ship bill ship bill point 2·5 2 5 task open');
INSERT INTO record_terms (rowid, scope, terms) VALUES (8, 'b1d3a40375362d0743f1', 'drop sms drop sms decis propos');
INSERT INTO record_terms (rowid, scope, terms) VALUES (10, 'b1d3a40375362d0743f1', 'ledger forgotten ledger system activ');
INSERT INTO record_terms (rowid, scope, terms) VALUES (11, 'a06a026a60b78f24f67b', 'round round last convent propos');
INSERT INTO record_terms (rowid, scope, terms) VALUES (13, 'a06a026a60b78f24f67b', 'latenc export take 4 s observ');
INSERT INTO record_terms (rowid, scope, terms) VALUES (14, '055539df4a0b804c58ca', 'ann okafor ann person activ');
INSERT INTO record_terms (rowid, scope, terms) VALUES (15, 'a06a026a60b78f24f67b', 'number number per custom one sequenc decis accept');
CREATE INDEX turns_by_thread ON turns (thread, seq);
CREATE INDEX turns_by_project ON turns (project, seq);
CREATE INDEX revisions_by_time ON revisions (recorded_at);
CREATE INDEX revisions_by_source ON revisions (source) WHERE source IS NOT NULL;
CREATE INDEX revisions_by_target ON revisions (target) WHERE target IS NOT NULL;
CREATE INDEX receipts_by_time ON receipts (recorded_at);
CREATE INDEX entries_by_weight ON entries (kind, weight) WHERE weight > 0;
CREATE INDEX records_by_scope ON records (id, project, type);
CREATE INDEX records_by_refresh ON records (refresh_at) WHERE refresh_at IS NOT NULL;
CREATE INDEX links_by_slot ON links (slot);
CREATE INDEX links_by_source ON links (source);
CREATE INDEX links_by_target ON links (target);
CREATE INDEX names_by_record ON names (record);
CREATE INDEX inbox_by_subject ON inbox (subject);
CREATE INDEX vectors_by_entry ON vectors (kind, key);
PRAGMA user_version = 3;
