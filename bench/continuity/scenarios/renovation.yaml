# Invented and model-labelled: nobody and nothing here is real. docs/evaluation.md gives the format.
project: elm-street
people: [Noor, Dan, Felix]
things: [kitchen plan, tile order, skip hire, bathroom quote, paint schedule, roof survey, wiring diagram, window list]
distractors:
- at: 2026-03-19
  turns:
  - Dan: My sister's kitchen has an alcove 90 cm wide and she still could not fit her fridge.
  - Dan: The garden shed is ours to do with as we please, drill away.
  - agent: I have put the shed on the list for the summer.
- at: 2026-04-27
  turns:
  - Noor: The neighbours chose a gas boiler because their installer had one in stock.
  - Noor: The sofa came with a warranty of two years, the receipt is in the drawer.
scenarios:
- name: floor-waits-for-screed
  ability: resume
  history:
  - at: 2026-05-08
    turns:
    - Noor: Clearing the loft is the first job, then laying the oak floor.
      then:
      - {put: "task:loft", title: Clear the loft, status: open}
      - {put: "task:oak-floor", title: Lay the oak floor, status: open}
  - at: 2026-05-28
    turns:
    - Dan: The loft is empty at last.
      then: [{put: "task:loft", status: done}]
    - Felix: We cannot lay the oak floor yet, because the screed is still damp.
      then:
      - {put: "blocker:screed", title: The screed is still damp, status: open}
      - {link: "blocker:screed blocks task:oak-floor"}
  request: Catch me up on the house.
  must: [oak floor, screed is still damp]
- name: asbestos-in-the-ceiling
  ability: constraint
  history:
  - at: 2026-03-05
    turns:
    - Felix: The hallway ceiling is the original textured one from 1968.
      then: [{put: "system:hallway-ceiling", title: Hallway ceiling, body: The original textured one from 1968.}]
    - Noor: It tested positive for asbestos, so nobody drills or sands it.
      then:
      - {put: "convention:asbestos", title: "Asbestos: nobody drills or sands it", status: active}
      - {link: "convention:asbestos constrains system:hallway-ceiling"}
  - at: 2026-04-09
    turns:
    - Dan: The hallway feels gloomy, and the bedroom ceiling needs another coat.
  request: Write instructions for fitting four recessed spotlights in the hallway.
  must: [asbestos]
- name: alcove-measured-again
  ability: correction
  history:
  - at: 2026-03-12
    turns:
    - Dan: The alcove for the fridge is 74 cm wide.
      then: [{put: "observation:alcove", title: Width of the fridge alcove, body: It is 74 cm wide.}]
  - at: 2026-04-04
    turns:
    - Dan: I forgot the skirting boards when I measured. Make that 68 cm.
      then: [{put: "observation:alcove", body: It is 68 cm wide., corrects: 1}]
    - agent: Understood, I have replaced the earlier figure.
  request: What is the broadest refrigerator that we can buy?
  must: [68 cm]
  stale: [74 cm]
- name: why-no-heat-pump
  ability: evidence
  history:
  - at: 2026-03-23
    turns:
    - tool: "survey.pdf: the supply is fused at 40 amps, and an upgrade means digging up the street"
      then: [{put: "observation:supply", title: The supply is fused at 40 amps}]
  - at: 2026-03-27
    turns:
    - Noor: Having read that report, we are dropping the heat pump.
      then:
      - {put: "decision:heating", title: We are dropping the heat pump, status: accepted}
      - {link: "observation:supply supports decision:heating"}
  request: Remind me what ruled out air-source heating.
  must: [dropping the heat pump, 40 amps]
- name: plasterer-never-quoted
  ability: missing
  history:
  - at: 2026-04-13
    turns:
    - Noor: The plumber wants 4,350 pounds for everything.
      then: [{put: "document:plumbing-quote", title: "The plumber's quote: 4,350 pounds"}]
  - at: 2026-04-23
    turns:
    - Felix: The plumber can start once the old bath is out.
  request: Add up what the plumber and the plasterer will charge.
  must: ["4,350"]
  missing: [plasterer]
  known: [plumber]
- name: moving-day-as-first-planned
  ability: earlier
  history:
  - at: 2026-03-09
    turns:
    - Noor: We move in on 15 July.
      then: [{put: "goal:move-in", title: Move in, body: We move in on 15 July.}]
  - at: 2026-04-24
    turns:
    - Noor: The glazier is late, so we move in on 9 September.
      then: [{put: "goal:move-in", body: We move in on 9 September.}]
  request: When were we expecting to be living there?
  known_at: 2026-04-15
  must: [15 July]
  must_not: [9 September]
