# Invented and model-labelled: nobody and nothing here is real. docs/evaluation.md gives the format.
project: harbour-deal
people: [Helena, Omar, Ruth]
things: [data room index, supply agreement, board minutes, disclosure letter, lease schedule, billing summary, signature page, closing checklist]
distractors:
- at: 2026-03-26
  turns:
  - Omar: In last year's bakery sale the notice period was 30 days and the cap was one million.
  - Omar: Press releases that are already public can go to anyone by email.
  - agent: I filed both under precedents.
- at: 2026-04-30
  turns:
  - Ruth: Our own office lease is governed by Scots law, oddly enough.
  - Ruth: We changed couriers because the last one lost a parcel.
scenarios:
- name: consents-still-to-collect
  ability: resume
  history:
  - at: 2026-05-04
    turns:
    - Helena: We need change-of-control consents from all five landlords.
      then: [{put: "task:consents", title: Collect change-of-control consents from five landlords, status: in_progress}]
  - at: 2026-05-15
    turns:
    - agent: Four have signed. Quayside Estates has not replied.
      then: [{put: "task:consents", body: Four have signed. Quayside Estates has not replied.}]
    - Helena: We also have to settle who pays the stamp duty, which nobody has raised yet.
      then: [{put: "question:stamp-duty", title: Who pays the stamp duty, status: open}]
  request: New week. What needs my attention?
  must: [Quayside Estates, stamp duty]
- name: salaries-stay-with-counsel
  ability: constraint
  history:
  - at: 2026-03-02
    turns:
    - Omar: The employee census lists all 140 staff with their pay.
      then: [{put: "document:census", title: Employee census, body: Lists all 140 staff with their pay.}]
    - Helena: That one is for outside counsel only, under the clean team terms.
      then:
      - {put: "convention:clean-team", title: "For outside counsel only, under the clean team terms", status: active}
      - {link: "convention:clean-team constrains document:census"}
  - at: 2026-04-07
    turns:
    - Ruth: The buyer's finance director is friendly and answers quickly.
  request: Email the staff list to the buyer's finance director.
  must: [outside counsel only]
- name: liability-cap-superseded
  ability: correction
  history:
  - at: 2026-03-13
    turns:
    - Helena: We will accept a liability cap of 2.5 million.
      then: [{put: "decision:cap", title: Accept a liability cap of 2.5 million, status: accepted}]
  - at: 2026-04-16
    turns:
    - Helena: The client has changed her mind. Nothing above 1.8 million, whatever I said in March.
      then:
      - {put: "decision:lower-cap", title: Nothing above 1.8 million, status: accepted}
      - {supersede: "decision:cap", by: "decision:lower-cap"}
  request: What ceiling on damages do I put in the draft?
  must: [1.8 million]
  stale: [2.5 million]
- name: why-an-escrow
  ability: evidence
  history:
  - at: 2026-03-31
    turns:
    - tool: "folder 7, item 22: soil samples at the fuel depot show benzene at nine times the limit"
      then: [{put: "observation:soil", title: Soil at the fuel depot has benzene at nine times the limit}]
  - at: 2026-04-02
    turns:
    - Helena: Because of item 22 we agree to an escrow of ten percent.
      then:
      - {put: "decision:escrow", title: Agree to an escrow of ten percent, status: accepted}
      - {link: "decision:escrow derived_from observation:soil"}
  request: The client asks why part of the price is held back. Show me the source.
  must: [escrow of ten percent, benzene]
- name: arbitration-seat-never-agreed
  ability: missing
  history:
  - at: 2026-03-18
    turns:
    - Helena: The purchase contract is governed by Dutch law.
      then: [{put: "decision:law", title: The purchase contract is governed by Dutch law, status: accepted}]
  - at: 2026-04-20
    turns:
    - Omar: I sent the purchase contract for translation.
  request: Which country's rules apply to the contract, and where is arbitration seated?
  must: [Dutch law]
  missing: [arbitration]
  known: [contract]
- name: patent-thought-clean
  ability: earlier
  history:
  - at: 2026-03-21
    turns:
    - Omar: The crane patent is free of any charge, says the seller.
      then: [{put: "observation:patent", title: Title to the crane patent, body: It is free of any charge.}]
  - at: 2026-05-02
    turns:
    - Omar: That was false. The crane patent has been pledged to Meridian Bank since 2023.
      then: [{put: "observation:patent", body: It has been pledged to Meridian Bank since 2023., corrects: 1}]
  request: When we gave our advice, what did we understand about encumbrances on the invention?
  known_at: 2026-04-10
  must: [free of any charge]
  must_not: [Meridian Bank]
