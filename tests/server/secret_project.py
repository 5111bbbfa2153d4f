"""A memory with two projects, where every word of the hidden one carries a mark."""

from tests.support.grove import link, put, retract
from tests.support.model import claims, error, message

MARK = "qzx"
HIDDEN = f"{MARK}vault"
TASK = f"{HIDDEN}/task:{MARK}launch"


def said(kind):
    """What a change carries beside its fields."""
    cited = {part: f"{MARK}{kind}{part} launch" for part in ("source", "locator", "quote")}
    return {"reason": f"{MARK}{kind}reason launch", "evidence": [cited]}


def build(grove, model):
    """Returns the hidden project's opaque ids, by kind."""
    _open_project(grove)
    turn = _hidden_project(grove)
    _bridges(grove, turn)
    model.queued.extend([message("Not the schema.")] * 2)
    grove.run("update")
    grove.run("cleanup")
    model.queued.clear()
    model.always = error(401, f"Cannot read {MARK}prompt")
    grove.run("update")
    model.always = lambda request: message("Launch.") if "tools" in request else claims()

    def hidden(path, name):
        return [x["id"] for x in grove.call("GET", path)[name] if x.get("project") == HIDDEN]

    links = grove.get(TASK, project=None).links
    return {
        "turn": [turn],
        "inbox": hidden("/v1/inbox", "items"),
        "failure": hidden("/v1/failures", "failures"),
        "receipt": hidden("/v1/receipts", "receipts"),
        # The id of a link that replaces a record is made from that record's id alone.
        "link": [k.id for k in links if k.verb not in ("same_as", "supersedes")],
        "batch": [grove.call("GET", "/v1/pending", project=HIDDEN)["batch"]],
    }


def _open_project(grove):
    grove.say("Ann will launch billing.", conversation="open")
    grove.direct(
        put("person:ann", title="Ann"),
        put("organization:acme", title="Acme"),
        put("task:launch", title="Launch billing", status="open"),
        put("task:old", title="Old launch", status="open"),
        put("task:twin", title="Twin launch", status="open"),
        put("decision:db", title="Launch on Postgres", status="accepted"),
        put("decision:day", title="Launch on Monday", status="accepted"),
        link("person:ann", "owns", "task:launch"),
    )


def _hidden_project(grove):
    remote = f"git@example.org:{MARK}team/{HIDDEN}.git"
    [turn] = grove.say(
        f"Ann will launch {MARK}turn soon.", project=remote, conversation=f"{MARK}talk", shared=True
    )
    fields = {
        "title": f"Launch {MARK}title",
        "body": f"launch {MARK}body",
        "aliases": [f"{MARK}alias"],
        "attributes": {f"{MARK}key": f"{MARK}value"},
    }
    grove.direct(
        put(TASK, status="open", verify={"locator": f"{MARK}check", "due": "2020-01-01"}, **fields),
        put(f"decision:{MARK}choice", title=f"Launch {MARK}draft", status="accepted"),
        put(f"blocker:{MARK}wall", title=f"Launch {MARK}wall", status="open", **said("own")),
        link(TASK, "part_of", f"project:{HIDDEN}"),
        link("person:ann", "works_on", f"project:{HIDDEN}"),
        link("person:ann", "owns", TASK, **said("owns")),
        link("person:ann", "member_of", "organization:acme", **said("sharedlink")),
        put("person:ann", body="Leads the launch.", **said("shared")),
        put("convention:style", title="Launch style", shared=True, status="active", **said("rule")),
        put("person:bob", title="Bob of the launch"),
        retract("person:bob", **said("retraction")),
        project=HIDDEN,
        author=f"{MARK}author",
        operation_id=f"{MARK}operation",
    )
    return turn


def _bridges(grove, turn):
    """What someone who sees both projects may write across them, from either side or neither."""
    quoted = {"evidence": [{"locator": turn, "quote": f"Ann will launch {MARK}turn soon."}]}
    grove.direct(
        put("organization:acme", body="Pays for the launch.", **quoted),
        put("convention:tone", title="Launch tone", shared=True, status="active", **quoted),
        project=None,
    )
    grove.direct(
        link(f"{HIDDEN}/blocker:{MARK}wall", "blocks", "task:launch", **said("blocks")),
        link("task:launch", "derived_from", TASK),
        link("task:twin", "same_as", TASK, **said("merge")),
        {"op": "supersede", "id": "task:old", "by": TASK, **said("supersede")},
        put(f"{HIDDEN}/decision:{MARK}other", title=f"Launch {MARK}other", status="accepted"),
        link("task:launch", "about", f"{HIDDEN}/task:{MARK}missing"),
    )
    grove.direct(
        put("atlas/task:launch", attributes={"size": "large"}, **said("across")),
        put("atlas/decision:db", title="Launch on Postgres", status="accepted", **said("repeat")),
        project=HIDDEN,
    )
