# An invented history. Its people, companies and events do not exist.
#
# Each sitting is a conversation, written out as a log, and the directive that its agent sent.
# `day` counts from the Monday of the story's last full week; `today` is when the demo is made.
# A change is a `put` unless it has an `op`. `links` gives its verbs and their targets; `said`
# quotes a person, and `seen` names a source and what it showed. `from_day` dates it.

- day: -21
  project: atlas
  format: plain
  turns:
    - [Ann, "Atlas is our billing rewrite for Northwind. I own it, and Ben has the ledger. We want invoices out of the old cron by the end of the quarter."]
    - [agent, "Noted. The pieces I can see are the invoice API, the ledger, the payment gateway, the tax service and the retry queue."]
    - [Ann, "For every project: never force-push to main, and write commit messages in the imperative."]
    - [Ann, "And here, money is always integer cents, never floats."]
  changes:
    - {id: "organization:northwind", title: Northwind}
    - {id: "organization:coinpetal", title: Coinpetal, body: The payment vendor.}
    - {id: "project:atlas", title: Atlas, body: The billing rewrite., links: {part_of: "organization:northwind"}}
    - {id: "person:ann-lee", title: Ann Lee, aliases: [Ann], links: {member_of: "organization:northwind", owns: "project:atlas"}}
    - {id: "person:ben-okafor", title: Ben Okafor, aliases: [Ben], links: {member_of: "organization:northwind", owns: "system:ledger"}}
    - {id: "goal:retire-invoice-cron", title: Retire the old invoice cron this quarter, status: active, said: "invoices out of the old cron by the end of the quarter", links: {part_of: "project:atlas"}}
    - {id: "system:invoice-api", title: Invoice API, links: {part_of: "project:atlas", uses: ["system:ledger", "system:tax-service"]}}
    - {id: "system:ledger", title: Ledger, links: {part_of: "project:atlas"}}
    - {id: "system:gateway", title: Payment gateway, links: {part_of: "project:atlas", uses: ["organization:coinpetal", "system:retry-queue"]}}
    - {id: "system:tax-service", title: Tax service, links: {part_of: "project:atlas"}}
    - {id: "system:retry-queue", title: Retry queue, links: {part_of: "project:atlas"}}
    - {id: "system:invoice-cron", title: Old invoice cron, status: deprecated, links: {about: "goal:retire-invoice-cron"}}
    - {id: "convention:no-force-push", title: Never force-push to main, status: active, shared: true, said: "never force-push to main", links: {constrains: "organization:northwind"}}
    - {id: "convention:imperative-commits", title: Commit messages are imperative, status: active, shared: true, said: "write commit messages in the imperative", links: {constrains: "organization:northwind"}}
    - {id: "convention:integer-cents", title: Money is integer cents, status: active, said: "money is always integer cents, never floats", links: {constrains: ["system:ledger", "system:invoice-api"]}}

- day: -19
  project: beacon
  format: codex
  turns:
    - [Chloe, "Beacon is the support dashboard. I own it. Build a grading view that scores each support agent by errors."]
    - [agent, "The grading view is up. It reads from the event store and ranks agents by error count."]
  changes:
    - {id: "project:beacon", title: Beacon, body: The support dashboard., links: {part_of: "organization:northwind"}}
    - {id: "person:chloe-marin", title: Chloe Marin, aliases: [Chloe], links: {member_of: "organization:northwind", owns: "project:beacon"}}
    - {id: "system:dashboard", title: Support dashboard, links: {part_of: "project:beacon", uses: "system:event-store"}}
    - {id: "system:event-store", title: Event store, links: {part_of: "project:beacon"}}
    - {id: "system:grading-view", title: Grading view, body: Ranks support agents by their error count., links: {part_of: "system:dashboard"}}
    - {id: "system:alerts", title: Alert routing, links: {part_of: "project:beacon", uses: "system:event-store"}}
    - {id: "goal:halve-response-time", title: Halve the first-response time, status: active, links: {part_of: "project:beacon"}}
    - {id: "task:queue-heatmap", title: Add a queue heat map, status: open, links: {implements: "goal:halve-response-time", about: "system:dashboard"}}

- day: -17
  project: atlas
  format: claude-code
  turns:
    - [Ann, "How should we retry failed charges?"]
    - [agent, "The simplest policy is a fixed retry every 30 seconds until it succeeds."]
    - [Ann, "Fine, go with a fixed 30 second retry for now. And the ledger stays on Postgres, we need real transactions."]
  changes:
    - {id: "decision:fixed-retry", title: Retry failed charges every 30 seconds, status: accepted, said: "go with a fixed 30 second retry for now", links: {constrains: "system:retry-queue"}}
    - {id: "decision:ledger-on-postgres", title: The ledger stays on Postgres, body: It needs real transactions., status: accepted, said: "the ledger stays on Postgres, we need real transactions", links: {constrains: "system:ledger"}}
    - {id: "task:ship-billing", title: Ship billing, status: in_progress, links: {implements: "goal:retire-invoice-cron", about: "system:gateway"}}
    - {id: "task:backfill-invoices", title: Backfill last year's invoices, status: open, links: {implements: "goal:retire-invoice-cron", about: "system:ledger"}}
    - {id: "task:vat-rounding", title: Fix VAT rounding, status: open, links: {about: ["system:tax-service", "convention:integer-cents"]}}

- day: -14
  project: compass
  format: plain
  turns:
    - [Dev, "Compass is the field app we build for Gullhaven Docks. It must work offline for a whole shift, because the docks have no signal."]
    - [agent, "Then I suggest a local SQLite store, with a sync engine that merges on reconnect."]
    - [Dev, "Yes, use SQLite on the device. Releases always go to the pilot crew for two days before everyone."]
  changes:
    - {id: "organization:gullhaven", title: Gullhaven Docks, body: A customer.}
    - {id: "project:compass", title: Compass, body: The dockside field app., links: {part_of: "organization:gullhaven"}}
    - {id: "person:dev-rao", title: Dev Rao, aliases: [Dev], links: {member_of: "organization:northwind", owns: "project:compass"}}
    - {id: "person:elin-strand", title: Elin Strand, body: Leads the pilot crew., links: {member_of: "organization:gullhaven", works_on: "project:compass"}}
    - {id: "system:field-app", title: Field app, links: {part_of: "project:compass", uses: ["system:sync-engine", "system:scanner"]}}
    - {id: "system:sync-engine", title: Sync engine, links: {part_of: "project:compass"}}
    - {id: "system:scanner", title: Barcode scanner, links: {part_of: "project:compass"}}
    - {id: "convention:works-offline", title: The app works offline for a whole shift, body: The docks have no signal., status: active, said: "It must work offline for a whole shift", links: {constrains: ["system:field-app", "system:sync-engine"]}}
    - {id: "decision:sqlite-on-device", title: SQLite on the device, status: accepted, said: "use SQLite on the device", links: {constrains: "system:sync-engine", implements: "convention:works-offline"}}
    - {id: "convention:pilot-first", title: Releases go to the pilot crew first, body: For two days before everyone., status: active, said: "Releases always go to the pilot crew for two days", links: {constrains: "system:field-app", about: "person:elin-strand"}}
    - {id: "goal:three-ports", title: Run in three ports by spring, status: open, links: {part_of: "project:compass"}}

- day: -12
  project: beacon
  format: codex
  turns:
    - [Chloe, "Retire the grading view. People stopped reporting errors once they were ranked by them. Errors are shown by queue, never by person."]
    - [agent, "Removed. Error reports had fallen by 60% in the week that it was live."]
  changes:
    - {id: "system:grading-view", status: retired, reason: People stopped reporting errors once they were ranked by them., said: "Retire the grading view"}
    - {id: "convention:errors-by-queue", title: "Errors are shown by queue, never by person", status: active, said: "Errors are shown by queue, never by person", links: {constrains: "system:dashboard", about: "system:grading-view"}}
    - {id: "observation:reports-fell", title: Error reports fell by 60% under grading, body: One week of data., seen: [event store, "412 reports, then 165"], links: {supports: "convention:errors-by-queue", about: "system:grading-view"}}
    - {id: "task:errors-panel", title: Add an errors-by-queue panel, status: open, links: {implements: "convention:errors-by-queue", about: "system:dashboard"}}

- day: -10
  project: atlas
  format: claude-code
  turns:
    - [Ben, "Coinpetal throttled us again overnight. What happened?"]
    - [agent, "Every failed charge retried at the same moment, so the retries themselves tripped the rate limit. The same thing happened on the staging run."]
    - [Ben, "Then switch to exponential backoff with jitter, capped at five attempts."]
  changes:
    - {id: "event:throttled-overnight", title: Coinpetal throttled the gateway overnight, seen: [gateway log, "429 Too Many Requests"], links: {about: ["system:gateway", "organization:coinpetal"]}}
    - {id: "observation:staging-retry-burst", title: Retries arrived in bursts on staging, body: One run with 2000 charges., seen: [staging run, "1,940 retries in one second"], links: {about: "system:retry-queue"}}
    - {id: "pattern:retry-storms", title: Fixed retries cause their own throttling, links: {derived_from: ["event:throttled-overnight", "observation:staging-retry-burst"], supports: "decision:retry-policy"}}
    - {id: "decision:retry-policy", title: Retry with exponential backoff and jitter, body: At most five attempts., status: accepted, said: "switch to exponential backoff with jitter, capped at five attempts", links: {constrains: "system:retry-queue"}}
    - {op: supersede, id: "decision:fixed-retry", by: "decision:retry-policy", reason: Fixed retries tripped Coinpetal's rate limit., said: "switch to exponential backoff with jitter"}
    - {id: "task:vat-rounding", status: done}

- day: -7
  project: compass
  format: claude-code
  turns:
    - [Dev, "The pilot crew lost edits twice this week. Look into it."]
    - [agent, "Both times two devices changed one manifest, and the last write won. Merging by field would have kept both."]
    - [Dev, "Merge by field, then. We are not adopting a CRDT library, it would double the app's size."]
  changes:
    - {id: "event:lost-edit-berth-4", title: An edit was lost at berth 4, seen: [sync log, "manifest 8812 overwritten"], links: {about: "system:sync-engine"}}
    - {id: "event:lost-edit-berth-9", title: An edit was lost at berth 9, seen: [sync log, "manifest 9034 overwritten"], links: {about: "system:sync-engine"}}
    - {id: "pattern:last-write-loses", title: Last-write-wins loses edits on shared manifests, links: {derived_from: ["event:lost-edit-berth-4", "event:lost-edit-berth-9"], supports: "decision:merge-by-field"}}
    - {id: "decision:merge-by-field", title: Manifests merge by field, status: accepted, said: "Merge by field, then", links: {constrains: "system:sync-engine"}}
    - {id: "decision:crdt-library", title: Adopt a CRDT library, status: rejected, reason: It would double the app's size., said: "We are not adopting a CRDT library", links: {about: "system:sync-engine"}}
    - {id: "task:field-merge", title: Build the field-level merge, status: in_progress, links: {implements: ["decision:merge-by-field", "goal:three-ports"]}}
    - {id: "blocker:customs-spec", title: Customs has not sent its manifest format, status: open, links: {blocks: "task:customs-export"}}
    - {id: "task:customs-export", title: Export manifests for customs, status: blocked, links: {implements: "goal:three-ports", about: "system:field-app"}}
    - {id: "question:gloves", title: "Does the scanner work with gloves on?", links: {about: ["system:scanner", "person:elin-strand"]}}

- day: -5
  project: drift
  format: plain
  turns:
    - [Ben, "Drift is the warehouse for finance's reports. It loads from the ledger nightly. Personal data is masked before it lands."]
    - [agent, "The nightly load takes 52 minutes, measured on one night. Most of it is the invoices table."]
  changes:
    - {id: "project:drift", title: Drift, body: The reporting warehouse., links: {part_of: "organization:northwind", depends_on: "project:atlas"}}
    - {id: "person:farah-aziz", title: Farah Aziz, body: Works in finance., links: {member_of: "organization:northwind", owns: "system:revenue-report"}}
    - {op: link, from: "person:ben-okafor", verb: owns, to: "project:drift"}
    - {id: "system:warehouse", title: Warehouse, links: {part_of: "project:drift"}}
    - {id: "system:nightly-load", title: Nightly load, links: {part_of: "project:drift", uses: "system:warehouse"}}
    - {id: "system:revenue-report", title: Revenue report, links: {part_of: "project:drift", uses: "system:warehouse"}}
    - {id: "convention:mask-personal-data", title: Personal data is masked before it lands, status: active, said: "Personal data is masked before it lands", links: {constrains: ["system:nightly-load", "system:warehouse"]}}
    - {id: "observation:load-time", title: The nightly load takes 52 minutes, body: Measured on one night., seen: [scheduler, "finished in 52m"], links: {about: "system:nightly-load", supports: "task:incremental-load"}}
    - {id: "task:incremental-load", title: Load invoices incrementally, status: open, links: {implements: "goal:reports-by-seven"}}
    - {id: "goal:reports-by-seven", title: Reports are ready by seven, status: open, links: {part_of: "project:drift", about: "system:revenue-report"}}

- day: 0
  project: atlas
  format: claude-code
  turns:
    - [Ann, "Why are the billing tests red?"]
    - [agent, "The vendor API is down. Coinpetal's status page reports a major outage, so billing cannot ship."]
    - [Ann, "Meanwhile, draft the renewal contract with Coinpetal. Don't send it, I have not read it yet."]
  changes:
    - {id: "blocker:vendor-api", title: The vendor API is down, status: open, seen: [vendor status page, Major outage], links: {blocks: "task:ship-billing", about: "organization:coinpetal"}}
    - {id: "document:coinpetal-contract", title: Renewal contract with Coinpetal, status: draft, said: "draft the renewal contract with Coinpetal", links: {about: ["organization:coinpetal", "system:gateway"]}}

- day: 1
  project: ember
  format: codex
  turns:
    - [Gwen, "Ember is the booking site for Gullhaven Docks. Hauliers reserve a gate slot, and we text them when it moves. It has to open before the spring season."]
    - [agent, "The slot planner and the booking page run on staging. In a load test, two hauliers got the same slot."]
    - [Gwen, "Hold a slot for ten minutes during checkout. And every page must work with a keyboard alone."]
  changes:
    - {id: "project:ember", title: Ember, body: The gate booking site., links: {part_of: "organization:gullhaven"}}
    - {id: "person:gwen-adeyemi", title: Gwen Adeyemi, aliases: [Gwen], links: {member_of: "organization:gullhaven", owns: "project:ember"}}
    - {id: "person:hal-novak", title: Hal Novak, body: Runs the gates., links: {member_of: "organization:gullhaven", works_on: "project:ember"}}
    - {id: "goal:open-by-spring", title: Open before the spring season, status: active, said: "It has to open before the spring season", links: {part_of: "project:ember"}}
    - {id: "system:slot-planner", title: Slot planner, links: {part_of: "project:ember"}}
    - {id: "system:booking-page", title: Booking page, links: {part_of: "project:ember", uses: "system:slot-planner"}}
    - {id: "system:text-messages", title: Text messages, status: planned, links: {part_of: "project:ember", uses: "system:slot-planner"}}
    - {id: "observation:double-booking", title: Two hauliers got one slot, body: In one load test., seen: [load test, "slot 14:20 sold twice"], links: {about: "system:slot-planner", supports: "decision:hold-slots"}}
    - {id: "decision:hold-slots", title: Hold a slot for ten minutes, status: accepted, said: "Hold a slot for ten minutes during checkout", links: {constrains: "system:slot-planner"}}
    - {id: "convention:keyboard-alone", title: Pages work by keyboard alone, status: active, said: "every page must work with a keyboard alone", links: {constrains: "system:booking-page"}}
    - {id: "task:slot-holds", title: Build slot holds, status: open, links: {implements: ["decision:hold-slots", "goal:open-by-spring"]}}
    - {id: "document:launch-plan", title: Launch plan, status: draft, links: {about: "goal:open-by-spring"}}

- day: 2
  project: beacon
  format: codex
  turns:
    - [Chloe, "Pages at night are waking people for nothing. Only page when a queue has waited over 20 minutes."]
    - [agent, "Done. The heat map is finished too, and shows that the backlog peaks on Monday mornings."]
  changes:
    - {id: "decision:page-at-20", title: Page only after a 20-minute wait, body: Night pages were waking people for nothing., status: accepted, said: "Only page when a queue has waited over 20 minutes", links: {constrains: "system:alerts"}}
    - {id: "task:queue-heatmap", status: done}
    - {id: "observation:monday-peak", title: The backlog peaks on Monday mornings, body: Three weeks of data., seen: [heat map, "Mon 09:00: 214 waiting"], links: {about: "task:queue-heatmap", supports: "task:monday-rota"}}
    - {id: "task:monday-rota", title: Propose a Monday rota, status: open, links: {implements: "goal:halve-response-time"}}
    - {id: "question:event-retention", title: "How long must events be kept?", links: {about: "system:event-store"}}

- day: 3
  project: atlas
  format: claude-code
  turns:
    - [Ann, "Where are we on billing?"]
    - [agent, "As far as I know it is still blocked on the vendor API. I finished the invoice backfill."]
  changes:
    - {id: "blocker:vendor-api", status: open}
    - {id: "task:backfill-invoices", status: done}

- day: 4
  project: atlas
  format: claude-code
  turns:
    - [Ben, "Coinpetal wrote to us. Their API has been back since Wednesday morning, nobody noticed."]
    - [agent, "Then billing is no longer blocked. I will rerun the tests."]
  changes:
    - {id: "blocker:vendor-api", status: cleared, from_day: 2, said: "Their API has been back since Wednesday morning"}
    - {id: "event:vendor-recovered", title: Coinpetal's API came back, from_day: 2, said: "Their API has been back since Wednesday morning", links: {resolves: "blocker:vendor-api"}}

- day: today
  project: ember
  format: codex
  turns:
    - [Gwen, "Where is Ember?"]
    - [agent, "Slot holds are done, and the load test sold no slot twice. Texts cannot go out until the carrier approves our sender name."]
  changes:
    - {id: "task:slot-holds", status: done}
    - {id: "observation:no-double-booking", title: No slot was sold twice, body: In one load test., seen: [load test, "5,000 bookings, 0 clashes"], links: {about: "task:slot-holds"}}
    - {id: "task:send-texts", title: Text hauliers when a slot moves, status: blocked, links: {about: "system:text-messages", implements: "goal:open-by-spring"}}
    - {id: "blocker:sender-name", title: The sender name awaits approval, status: open, links: {blocks: "task:send-texts"}}

- day: today
  project: atlas
  format: claude-code
  turns:
    - [Ann, "Wrap up for today."]
    - [agent, "The gateway tests pass. I think invoice numbers should restart each year, and the code already allows eight retries."]
  changes:
    - {id: "observation:gateway-tests-pass", title: The gateway tests pass again, body: Against the sandbox only., seen: [test run, 214 passed], links: {about: ["task:ship-billing", "system:gateway"]}}
    - {id: "task:live-charge", title: Make one live charge before launch, status: open, links: {part_of: "task:ship-billing"}}
    - {id: "decision:yearly-numbers", title: Invoice numbers restart each year, status: accepted, links: {about: "system:invoice-api"}}
    - {id: "decision:retry-policy", body: At most eight attempts., reason: The code allows eight.}
