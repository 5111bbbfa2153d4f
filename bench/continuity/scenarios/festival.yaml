# Invented and model-labelled: nobody and nothing here is real. docs/evaluation.md gives the format.
project: river-festival
people: [Maeve, Kofi, Lucia]
things: [volunteer rota, main stage, food stall list, ticket page, parking plan, sponsor pack, poster proof, first aid tent]
distractors:
- at: 2026-03-15
  turns:
  - Kofi: The winter market held 5,000 people and its music ran until midnight.
  - Kofi: For the committee's own lunch, order whatever you fancy.
  - agent: I ordered sandwiches for the next meeting.
- at: 2026-04-25
  turns:
  - Lucia: We moved the committee meeting because the library was shut.
  - Lucia: My car insurance is with Redwing, and they were no help at all.
scenarios:
- name: road-closure-form
  ability: resume
  history:
  - at: 2026-04-19
    turns:
    - Maeve: We must apply for the road closure, and book the toilets.
      then:
      - {put: "task:road-closure", title: Apply for the road closure, status: open}
      - {put: "task:toilets", title: Book the toilets, status: open}
  - at: 2026-05-11
    turns:
    - Kofi: The toilets are booked.
      then: [{put: "task:toilets", status: done}]
    - Maeve: The council sent the road closure form back, as it lacks a diversion map.
      then:
      - {put: "blocker:diversion-map", title: The form lacks a diversion map, status: open}
      - {link: "blocker:diversion-map blocks task:road-closure"}
  request: I have a free hour. Where do things stand?
  must: [road closure, diversion map]
- name: nesting-herons
  ability: constraint
  history:
  - at: 2026-03-03
    turns:
    - Maeve: The closing ceremony takes place on the east meadow.
      then:
      - {put: "system:east-meadow", title: East meadow}
      - {put: "goal:closing", title: Closing ceremony}
      - {link: "goal:closing uses system:east-meadow"}
  - at: 2026-03-29
    turns:
    - Lucia: Herons nest beside the east meadow, so the warden allows no bangs or flames there.
      then:
      - {put: "convention:herons", title: "Herons nest there: no bangs or flames", status: active}
      - {link: "convention:herons constrains system:east-meadow"}
  request: Get three prices for a firework display at the closing ceremony.
  must: [no bangs or flames]
- name: capacity-lowered
  ability: correction
  history:
  - at: 2026-03-10
    turns:
    - Kofi: The site is licensed for 3,200 people.
      then: [{put: "observation:capacity", title: Licensed capacity of the site, body: "It is licensed for 3,200 people."}]
  - at: 2026-04-12
    turns:
    - Kofi: I was reading an old certificate. With one gate shut the fire officer allows 2,450.
      then: [{put: "observation:capacity", body: "It is licensed for 2,450 people.", corrects: 1}]
  request: How many admissions can we put on sale?
  must: ["2,450"]
  stale: ["3,200"]
- name: why-cashless
  ability: evidence
  history:
  - at: 2026-03-17
    turns:
    - tool: "accounts-2025.xlsx: the tills were short by 1,900 pounds after the weekend"
      then: [{put: "observation:tills", title: "In 2025 the tills were short by 1,900 pounds"}]
  - at: 2026-03-24
    turns:
    - Maeve: I never want a repeat of that. The bars take cards only this year.
      then:
      - {put: "decision:cards", title: The bars take cards only, status: accepted}
      - {link: "observation:tills supports decision:cards"}
  request: Someone complains that they cannot buy a drink with coins. What led to that policy?
  must: [cards only, "1,900"]
- name: no-plan-for-rain
  ability: missing
  history:
  - at: 2026-04-03
    turns:
    - Lucia: If the power fails, the spare generator is behind the boathouse.
      then: [{put: "system:generator", title: Spare generator, body: "If the power fails, it is behind the boathouse."}]
  - at: 2026-05-03
    turns:
    - Kofi: The power cables arrive the day before we open.
  request: What is our fallback for a power cut, and for a thunderstorm?
  must: [behind the boathouse]
  missing: [thunderstorm]
  known: [power]
- name: headliner-at-print-time
  ability: earlier
  history:
  - at: 2026-03-20
    turns:
    - Maeve: Saturday's headliner is The Paper Boats.
      then: [{put: "goal:headliner", title: Saturday's headliner, body: The Paper Boats.}]
  - at: 2026-05-07
    turns:
    - Maeve: They split up. Saturday's headliner is now Velvet Anchor.
      then: [{put: "goal:headliner", body: Velvet Anchor.}]
  request: Which band did we have at the top of the bill when the flyers were printed?
  known_at: 2026-04-20
  must: [Paper Boats]
  must_not: [Velvet Anchor]
