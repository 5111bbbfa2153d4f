"""Some invented days of work with agents, as extraction leaves them."""

from tests.phases.extract.noting import noting
from tests.server.viewer.browsing import FRIDAY, MONDAY, THURSDAY, WEDNESDAY, ZONE
from tests.support.grove import Clock, Grove, put

RULE = "Always use pnpm in this repository"
OTHER_RULES = [
    "Always squash commits before a merge",
    "Always write dates in the ISO form",
    "Always keep the lanterns under version control",
    "Always ask before deleting a customer",
]
MARKUP = "<img src=x onerror=alert(1)><b>bold"
PATH = "src/export/csv.py"
LONG = 450  # turns, which is more than a transcript loads at once


def write_work(home):
    clock = Clock(MONDAY)
    with Grove(clock, home=home, timezone=ZONE) as grove:
        noting(grove)
        _export_work(grove)
        clock.now = WEDNESDAY
        codex = {"agent": "codex", "branch": "main"}
        grove.say(f"Retire the grading view {MARKUP}", conversation="grading", detail=codex)
        why = "The grading view is retired, because the Łódź office doesn’t use it."
        grove.say(why, role="agent", conversation="grading", detail=codex)
        grove.say(RULE, *OTHER_RULES, conversation="grading", detail=codex)
        clock.now = THURSDAY
        steps = [f"Step {number} of the migration" for number in range(LONG)]
        grove.say(*steps, role="agent", conversation="long", project="beacon")
        grove.say("We ship the needle on Friday", conversation="long", project="beacon")
        cited = {"basis": "stated", "evidence": [{"quote": "ship the needle on Friday"}]}
        grove.direct(put("task:needle", title="Ship the needle", **cited), project="beacon")
        clock.now = FRIDAY
        grove.run("update")


def _export_work(grove):
    def say(text, role="human", **detail):
        detail |= {"agent": "claude-code", "branch": "csv"}
        grove.say(text, role=role, conversation="export", detail=detail)
        grove.clock.advance(minutes=1)

    say("Add a CSV export for invoices")
    say(RULE)
    say(f"Edit {PATH}", "tool", files=[PATH])
    say("Bash: pytest, which failed", "tool", command="pytest", failed=True)
    say("Bash: git commit", "tool", commits=[{"hash": "abc1234", "subject": "Export invoices"}])
    say("Invoices are now exported as CSV, and the tests pass.", "agent")
