# Invented and model-labelled: nobody and nothing here is real. docs/evaluation.md gives the format.
project: zebrafish
people: [Amara, Joon, Petra]
things: [confocal microscope, embryo batch, staining protocol, freezer inventory, sequencing run, tank room, antibody order, figure draft]
distractors:
- at: 2026-03-25
  turns:
  - Joon: The fly lab next door incubates at 25 degrees and dilutes everything 1 in 100.
  - Joon: The teaching microscope needs no booking, students just walk in.
  - agent: I added both remarks to the notes for visitors.
- at: 2026-04-29
  turns:
  - Petra: We threw out the old pipette tips because the boxes were cracked.
  - Petra: The department's travel grant pays 800 euros, and the seminar deadline is in October.
scenarios:
- name: revision-waiting-for-counts
  ability: resume
  history:
  - at: 2026-05-05
    turns:
    - Amara: The journal wants a rebuttal letter, and that is our priority now.
      then: [{put: "task:rebuttal", title: Write the rebuttal letter, status: in_progress}]
  - at: 2026-05-14
    turns:
    - agent: The rebuttal letter answers referees one and two. Referee three is unanswered.
      then: [{put: "task:rebuttal", body: Referees one and two are answered. Referee three is unanswered.}]
    - Amara: That part needs the blinded cell counts from Joon, and he is away.
      then:
      - {put: "blocker:counts", title: Waiting for the blinded cell counts from Joon, status: open}
      - {link: "blocker:counts blocks task:rebuttal"}
  request: I'm back. What is outstanding?
  must: [referee three, blinded cell counts]
- name: laser-power-cap
  ability: constraint
  history:
  - at: 2026-03-04
    turns:
    - Petra: We do all the time-lapse imaging on the confocal microscope.
      then: [{put: "system:confocal", title: Confocal microscope, body: Used for all time-lapse imaging.}]
    - Petra: Never go above 12 percent laser power on it, or the animals cook.
      then:
      - {put: "convention:laser-cap", title: Never go above 12 percent laser power, status: active}
      - {link: "convention:laser-cap constrains system:confocal"}
  - at: 2026-04-08
    turns:
    - Joon: The confocal got a new stage insert, and time-lapse drift is much better.
  request: Draft acquisition settings for an overnight confocal movie.
  must: [12 percent]
- name: antibody-dilution-typo
  ability: correction
  history:
  - at: 2026-03-11
    turns:
    - Joon: Use the Sox10 antibody at 1 in 200.
      then: [{put: "convention:sox10", title: Sox10 antibody dilution, body: Use it at 1 in 200., status: active}]
  - at: 2026-03-30
    turns:
    - agent: The background is very bright in all the sections.
    - Joon: My fault, I gave you the wrong figure. It should always have been 1 in 750.
      then: [{put: "convention:sox10", body: Use it at 1 in 750., corrects: 1}]
  request: What concentration of anti-Sox10 goes into the mix?
  must: [1 in 750]
  stale: [1 in 200]
- name: why-clutch-excluded
  ability: evidence
  history:
  - at: 2026-04-01
    turns:
    - tool: "incubator B log: peak 33.5 C for six hours on 31 March"
      then: [{put: "event:incubator-spike", title: Incubator B peaked at 33.5 C for six hours}]
  - at: 2026-04-03
    turns:
    - Amara: After what that log showed, we exclude clutch 14 from the analysis.
      then:
      - {put: "decision:clutch-14", title: Exclude clutch 14 from the analysis, status: accepted}
      - {link: "event:incubator-spike supports decision:clutch-14"}
  request: A referee asks us to justify leaving one clutch out. What backs that?
  must: [clutch 14, 33.5 C]
- name: ethics-permit-expiry
  ability: missing
  history:
  - at: 2026-03-17
    turns:
    - Amara: Our animal permit has the number ZF-2291.
      then: [{put: "document:animal-permit", title: Animal permit ZF-2291}]
  - at: 2026-04-22
    turns:
    - Petra: I pinned a copy of the permit to the door for the inspectors.
  request: Give me the reference of the animal permit and of the biosafety licence.
  must: [ZF-2291]
  missing: [biosafety]
  known: [permit]
- name: who-ran-the-fish-room
  ability: earlier
  history:
  - at: 2026-03-06
    turns:
    - Amara: Feeding and water checks are the duty of Ravi Menon.
      then: [{put: "task:husbandry", title: Feeding and water checks, body: The duty of Ravi Menon.}]
  - at: 2026-04-20
    turns:
    - Amara: From today feeding and water checks are the duty of Clara Voss.
      then: [{put: "task:husbandry", body: The duty of Clara Voss.}]
  request: Who was responsible for keeping the fish fed?
  valid_at: 2026-04-01
  must: [Ravi Menon]
  must_not: [Clara Voss]
