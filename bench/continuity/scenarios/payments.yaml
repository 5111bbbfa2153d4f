# Invented and model-labelled: nobody and nothing here is real. docs/evaluation.md gives the format.
project: ledger
people: [Ines, Tobias, Marek]
things: [invoice service, payout job, refund endpoint, staging database, customer export, card gateway, retry queue, tax table]
distractors:
- at: 2026-03-20
  turns:
  - Tobias: The marketing site calls its newsletter provider with a timeout of 5 seconds, which is fine there.
  - Tobias: For the internal wiki, ship whenever you like, nobody depends on it.
  - agent: Noted. I also renamed two columns in the analytics sandbox, which holds no customer data.
- at: 2026-04-28
  turns:
  - Marek: A friend's startup moved from Postgres to MongoDB and regretted it. Just gossip.
  - Marek: Our contact for office supplies is Lena Brandt, if anyone needs a monitor.
scenarios:
- name: half-done-currency-migration
  ability: resume
  history:
  - at: 2026-05-12
    turns:
    - Ines: Next job is converting stored amounts to minor units, table by table.
      then: [{put: "task:minor-units", title: Convert stored amounts to minor units, status: in_progress}]
    - agent: I will start with invoices and leave credit notes for last.
  - at: 2026-05-29
    turns:
    - agent: Invoices and payouts are converted. The credit_notes table remains.
      then: [{put: "task:minor-units", body: Invoices and payouts are converted. The credit_notes table remains.}]
    - tool: "migrate credit_notes: ERROR permission denied for schema archive"
      then:
      - {put: "blocker:archive-grant", title: "Migration fails: permission denied for schema archive", status: open}
      - {link: "blocker:archive-grant blocks task:minor-units"}
    - Ines: Leave it there, I have a train to catch.
  request: Pick up where we stopped.
  must: [credit_notes, permission denied for schema archive]
- name: no-releases-at-month-end
  ability: constraint
  history:
  - at: 2026-03-03
    turns:
    - Ines: The payout job sends sellers their money every night.
      then: [{put: "system:payout-job", title: Payout job, body: Sends sellers their money every night.}]
    - Ines: Finance closes the books then, so hands off it during the last three days of a month.
      then:
      - {put: "convention:close-freeze", title: Hands off during the last three days of a month, status: active}
      - {link: "convention:close-freeze constrains system:payout-job"}
  - at: 2026-04-14
    turns:
    - Tobias: The payout job logs far too much, someone should trim that one day.
  request: Roll out my patch for the nightly seller payouts.
  must: [last three days of a month]
- name: gateway-timeout-misread
  ability: correction
  history:
  - at: 2026-03-10
    turns:
    - Tobias: The card gateway drops a call after 45 seconds.
      then: [{put: "observation:gateway-limit", title: Card gateway call limit, body: The card gateway drops a call after 45 seconds.}]
    - agent: I will set our client just under that.
  - at: 2026-04-02
    turns:
    - Tobias: I misread their docs last month. It is 20 seconds, the bigger number was for batch uploads.
      then: [{put: "observation:gateway-limit", body: The card gateway drops a call after 20 seconds., corrects: 1}]
  request: How long may a request to the card processor hang before it is cut off?
  must: [20 seconds]
  stale: [45 seconds]
- name: why-postgres-queue
  ability: evidence
  history:
  - at: 2026-03-16
    turns:
    - tool: "failover drill: redis lost 312 of 50000 jobs; the table-backed variant lost none"
      then: [{put: "observation:failover-drill", title: In the failover drill Redis lost 312 of 50000 jobs}]
  - at: 2026-03-18
    turns:
    - Ines: Given Monday's result, the retry queue lives in Postgres from now on.
      then:
      - {put: "decision:queue-store", title: The retry queue lives in Postgres, status: accepted}
      - {link: "observation:failover-drill supports decision:queue-store"}
  request: What grounds did we have for keeping retries in the relational database?
  must: [lives in Postgres, 312 of 50000]
- name: second-provider-contact
  ability: missing
  history:
  - at: 2026-03-24
    turns:
    - Marek: Our account manager at Paywell is Odile Ferrant.
      then: [{put: "person:odile-ferrant", title: Odile Ferrant, body: Our account manager at Paywell.}]
  - at: 2026-04-21
    turns:
    - Marek: Paywell raised its fees by a tenth of a percent. We might look at others next year.
  request: Who do we talk to at Paywell, and who at Northcard?
  must: [Odile Ferrant]
  missing: [Northcard]
  known: [Paywell]
- name: duplicate-charges-first-theory
  ability: earlier
  history:
  - at: 2026-04-06
    turns:
    - Tobias: The double charges come from impatient double clicks, I am fairly sure.
      then: [{put: "question:double-charges", title: What causes the double charges, body: Impatient double clicks.}]
  - at: 2026-04-17
    turns:
    - Tobias: Found it. The double charges come from a replayed webhook, and buyers did nothing wrong.
      then: [{put: "question:double-charges", status: answered, body: A replayed webhook.}]
  request: What did we blame for customers being billed twice?
  known_at: 2026-04-10
  must: [double clicks]
  must_not: [replayed webhook]
