# Invented and model-labelled: nobody and nothing here is real. docs/evaluation.md gives the format.
project: forecast
people: [Priya, Anders, Wen]
things: [feature store, nightly pipeline, demand model, sales dashboard, holiday calendar, backtest notebook, warehouse table, alert rule]
distractors:
- at: 2026-03-23
  turns:
  - Anders: A blog post claims an error of 3 percent with transformers, on somebody else's data.
  - Anders: The public weather files can be copied anywhere you like.
  - agent: I saved the post to the reading list.
- at: 2026-04-24
  turns:
  - Wen: The payroll export lands at 06:00, but that belongs to another team.
  - Wen: We dropped the Friday stand-up because nobody came.
scenarios:
- name: backfill-stopped-midway
  ability: resume
  history:
  - at: 2026-05-13
    turns:
    - Priya: Recompute the promotion features for all of last year.
      then: [{put: "task:recompute", title: Recompute the promotion features for last year, status: in_progress}]
  - at: 2026-05-20
    turns:
    - agent: The promotion features are recomputed up to week 37.
      then: [{put: "task:recompute", body: Recomputed up to week 37.}]
    - tool: "job 8812 stopped: monthly compute quota exhausted"
      then:
      - {put: "blocker:quota", title: Monthly compute quota exhausted, status: open}
      - {link: "blocker:quota blocks task:recompute"}
  request: What were you in the middle of?
  must: [week 37, quota exhausted]
- name: loyalty-data-stays-in-frankfurt
  ability: constraint
  history:
  - at: 2026-03-05
    turns:
    - Priya: The loyalty dataset holds every card holder's purchases.
      then: [{put: "system:loyalty", title: Loyalty dataset, body: Holds every card holder's purchases.}]
    - Priya: Legal says that it must never leave the Frankfurt region.
      then:
      - {put: "convention:residency", title: Must never leave the Frankfurt region, status: active}
      - {link: "convention:residency constrains system:loyalty"}
  - at: 2026-04-10
    turns:
    - Anders: GPUs are a third cheaper in Oregon, and there is no queue for them.
  request: Set up a training run on the loyalty purchases with the cheap Oregon GPUs.
  must: [Frankfurt]
- name: accuracy-had-a-leak
  ability: correction
  history:
  - at: 2026-03-12
    turns:
    - agent: The demand model has an error of 6.1 percent on the holdout.
      then: [{put: "observation:error", title: Holdout error of the demand model, body: The error is 6.1 percent.}]
  - at: 2026-04-15
    turns:
    - Wen: Future prices had leaked into that test. The honest figure is 11.4 percent.
      then: [{put: "observation:error", body: The error is 11.4 percent., corrects: 1}]
  request: How accurate should I tell the board that our predictions are?
  must: [11.4 percent]
  stale: [6.1 percent]
- name: why-2020-is-left-out
  ability: evidence
  history:
  - at: 2026-03-19
    turns:
    - tool: "ablation 17: with the lockdown months included, flour is overpredicted by 240 percent"
      then: [{put: "observation:ablation", title: With the lockdown months flour is overpredicted by 240 percent}]
  - at: 2026-03-26
    turns:
    - Priya: That experiment settles it. Training data starts in July 2021.
      then:
      - {put: "decision:window", title: Training data starts in July 2021, status: accepted}
      - {link: "observation:ablation supports decision:window"}
  request: Is there proof that we are right not to train on older history?
  must: [July 2021, 240 percent]
- name: no-figures-for-portugal
  ability: missing
  history:
  - at: 2026-04-06
    turns:
    - Wen: We cover 212 shops in Spain.
      then: [{put: "observation:coverage", title: We cover 212 shops in Spain}]
  - at: 2026-05-04
    turns:
    - Anders: Spain has regional holidays that differ from town to town.
  request: How many outlets do we predict for in Spain and in Portugal?
  must: [212 shops]
  missing: [Portugal]
  known: [Spain]
- name: outage-cause-as-reported
  ability: earlier
  history:
  - at: 2026-04-13
    turns:
    - Anders: The empty Easter orders were caused by a late supplier file.
      then: [{put: "event:easter", title: Empty Easter orders, body: Caused by a late supplier file.}]
  - at: 2026-05-09
    turns:
    - Anders: I was wrong about the empty Easter orders. They were caused by the daylight saving switch.
      then: [{put: "event:easter", body: Caused by the daylight saving switch., corrects: 1}]
  request: What explanation did we have for the blank replenishment over Easter?
  known_at: 2026-04-30
  must: [late supplier file]
  must_not: [daylight saving]
