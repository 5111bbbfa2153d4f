# Invented and model-labelled: nobody and nothing here is real. docs/evaluation.md gives the format.
project: lantern
people: [Yuki, Bram, Sol]
things: [save system, boss fight, level editor, sound mix, controller mapping, shader cache, store page, tutorial level]
distractors:
- at: 2026-03-22
  turns:
  - Bram: Our jam game ran at 144 frames a second and used Unity, those were the days.
  - Bram: The settings file can change shape freely, it is rebuilt at each start.
  - agent: I left the jam game in the archive folder.
- at: 2026-04-26
  turns:
  - Sol: We cut the office plants back because they blocked the window.
  - Sol: A rival sells at 30 dollars and launches on Xbox first.
scenarios:
- name: crash-bisect-in-progress
  ability: resume
  history:
  - at: 2026-05-19
    turns:
    - Yuki: Please hunt down the crash in the flooded mine.
      then: [{put: "task:mine-crash", title: Hunt down the crash in the flooded mine, status: in_progress}]
  - at: 2026-05-29
    turns:
    - tool: "git bisect: 3 revisions left to test, now at 9f3c2ab"
    - agent: The crash in the flooded mine is narrowed to three commits. Next is to test 9f3c2ab with water reflections off.
      then: [{put: "task:mine-crash", body: Narrowed to three commits. Next is to test 9f3c2ab with water reflections off.}]
    - Yuki: Good, that is enough for tonight.
  request: Carry on.
  must: [flooded mine, 9f3c2ab]
- name: old-saves-must-load
  ability: constraint
  history:
  - at: 2026-03-07
    turns:
    - Yuki: The inventory is serialised as a packed struct, one entry for each item.
      then: [{put: "system:inventory", title: Inventory, body: "Serialised as a packed struct, one entry for each item."}]
    - Yuki: Early access players have hundreds of hours, so only ever append fields and never reorder them.
      then:
      - {put: "convention:append-only", title: Only ever append fields and never reorder them, status: active}
      - {link: "convention:append-only constrains system:inventory"}
  - at: 2026-04-11
    turns:
    - Sol: The inventory icons are blurry on the handheld, and item names overflow.
  request: Give each thing in the player's inventory a durability value.
  must: [never reorder]
- name: composer-credit-spelling
  ability: correction
  history:
  - at: 2026-03-14
    turns:
    - Sol: The soundtrack is by Katrin Holm.
      then: [{put: "document:credits", title: Credits, body: The soundtrack is by Katrin Holm.}]
  - at: 2026-04-18
    turns:
    - Sol: She wrote in, a bit annoyed. Her name is Catrin Holme, please fix it everywhere.
      then: [{put: "document:credits", body: The soundtrack is by Catrin Holme., corrects: 1}]
  request: Who gets thanked for the music at the end of the game?
  must: [Catrin Holme]
  stale: [Katrin Holm]
- name: why-crafting-was-cut
  ability: evidence
  history:
  - at: 2026-03-28
    turns:
    - tool: "playtest.csv: 2 of 41 testers opened the workbench more than once"
      then: [{put: "observation:playtest", title: 2 of 41 testers opened the workbench more than once}]
  - at: 2026-04-01
    turns:
    - Yuki: The numbers speak for themselves. Crafting is cut from the game.
      then:
      - {put: "decision:no-crafting", title: Crafting is cut from the game, status: accepted}
      - {link: "observation:playtest supports decision:no-crafting"}
  request: A fan asks why they can no longer craft. Was there data behind it?
  must: [crafting is cut, 2 of 41]
- name: no-playstation-date
  ability: missing
  history:
  - at: 2026-04-05
    turns:
    - Yuki: We launch on Steam on 12 November.
      then: [{put: "decision:launch", title: Launch on Steam on 12 November, status: accepted}]
  - at: 2026-05-01
    turns:
    - Sol: Steam wishlists passed nine thousand.
  request: List our release dates for Steam and PlayStation.
  must: [12 November]
  missing: [PlayStation]
  known: [Steam]
- name: price-before-the-publisher
  ability: earlier
  history:
  - at: 2026-03-08
    turns:
    - Yuki: The game will sell for 14.99 dollars.
      then: [{put: "decision:price", title: Sell the game for 14.99 dollars, status: accepted}]
  - at: 2026-05-06
    turns:
    - Yuki: The publisher convinced me. The game will sell for 22.50 dollars.
      then:
      - {put: "decision:new-price", title: Sell the game for 22.50 dollars, status: accepted}
      - {supersede: "decision:price", by: "decision:new-price"}
  request: How much were we going to charge for a copy?
  valid_at: 2026-04-15
  must: ["14.99"]
  must_not: ["22.50"]
