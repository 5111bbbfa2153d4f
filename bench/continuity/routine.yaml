# Invented. Everyday exchanges, filled in with each project's people and things, that bury the
# scenarios' facts. `kept` is the finished task or the observation that an agent would record.
- human: Can you look over the {thing} and tell me if anything seems off?
  agent: I went through the {thing} and found {n} small inconsistencies with the {other}. I fixed them, and none changes the outcome.
  kept: {type: task, title: "Fix {n} inconsistencies in the {thing}", status: done}
- human: Write {person} a short update on the {thing}, nothing formal.
  agent: I sent {person} a few lines that say where the {thing} stands and that the {other} is unaffected.
- human: How long did the last pass over the {thing} take?
  agent: About {n} minutes, most of it spent waiting for the {other}. That is in line with earlier weeks.
  kept: {type: observation, title: "A pass over the {thing} took {n} minutes"}
- human: Tidy up our notes on the {thing}, they have become hard to read.
  agent: I merged {n} overlapping notes on the {thing}, put the newest first and moved the parts about the {other} to their own page.
  kept: {type: task, title: "Merge {n} notes on the {thing}", status: done}
- human: Did {person} ever reply about the {thing}?
  agent: Yes, {person} replied this morning and had no objections, apart from a question about the {other} that I answered.
- human: Compare the {thing} with what we had last week.
  tool: "compare: {thing}: {n} entries changed, 0 removed, no conflict with the {other}"
  agent: There are {n} changed entries in the {thing}, all of them routine. Nothing was removed.
  kept: {type: observation, title: "{n} routine changes to the {thing} in a week"}
- human: Why is the {thing} listed twice in the overview?
  agent: One entry was a leftover copy that {person} made while working on the {other}. I removed the copy.
- human: Put a review of the {thing} in the calendar, and invite {person}.
  agent: The review of the {thing} is booked for {n} minutes. {person} accepted and wants to cover the {other} too.
  kept: {type: task, title: "Book a review of the {thing} with {person}", status: done}
- human: I think the description of the {thing} is out of date. Is it?
  agent: Only slightly. It still used an old name for the {other}, so I corrected that and left the rest as it was.
- human: Make a backup of everything about the {thing} before I touch it.
  tool: "backup: {n} files copied for the {thing}, checksums match"
  agent: The backup is made and checked, so you can go ahead with the {thing}.
- human: Explain the {thing} as you would to someone who starts tomorrow.
  agent: I wrote a one-page introduction to the {thing}. It says what it is for, how it relates to the {other}, and that {person} knows it best.
  kept: {type: task, title: "Write an introduction to the {thing}", status: done}
- human: Any news on the {thing} since yesterday?
  agent: Nothing of note. {person} left {n} comments, all about wording, and the {other} has not changed.
