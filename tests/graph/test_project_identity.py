"""One repository is one project, whatever becomes of its folders."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from grove.core.errors import Forbidden
from grove.local.places import place_of
from tests.support.agents import repository
from tests.support.grove import put
from tests.support.projects import brief, slugs, unmerge
from tests.support.serving import command

SHOP = "git@example.org:acme/shop.git"
RENAMED = "git@example.org:acme/store.git"
PUSH = {"command": "git push -u origin HEAD", "remotes": [SHOP]}
COMMIT = {"command": "git commit", "commits": [{"hash": "abc1234", "subject": "Add the cart"}]}


def git(folder, *arguments):
    subprocess.run(["git", "-C", folder, *arguments], check=True, capture_output=True)


def checkout(folder, remote=None):
    folder.mkdir(parents=True)
    git(folder, "init")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def work(grove, folder, *details):
    grove.say("hello", project=str(folder), conversation=str(folder))
    for detail in details:
        grove.say("done", role="tool", project=str(folder), conversation=str(folder), detail=detail)


def remember(grove, folder):
    grove.state(put("task:cart", title="Fix the cart", status="open"), project=str(folder))


def remembers(grove, folder):
    return "Fix the cart" in brief(grove, folder)["text"]


def proposed(grove):
    return [(i["fields"]["into"], i["fields"]["projects"]) for i in grove.inbox()]


@pytest.fixture
def local(open_sqlite):
    return open_sqlite()


@pytest.mark.parametrize(
    "proof",
    [
        PUSH,
        {"command": "cd web && git push 2>&1", "remotes": [SHOP]},
        {"command": "gh pr create", "pull_requests": ["https://example.org/acme/shop/pull/7"]},
    ],
)
def test_gone_worktrees_join_on_the_remote_that_their_logs_show(grove, tmp_path, proof):
    for name in ("/gone/one", "/elsewhere/two"):
        work(grove, name, proof)
    remember(grove, "/gone/one")
    assert (slugs(grove), proposed(grove)) == (["shop"], [])
    assert remembers(grove, checkout(tmp_path / "clone", "https://example.org/acme/shop"))


def test_the_joined_project_keeps_the_repositorys_name_whichever_folder_came_first(local):
    work(local, "/gone/shop")
    work(local, "/gone/fix", PUSH)
    work(local, "/gone/shop", PUSH)
    assert slugs(local) == ["shop"]


def test_the_same_commit_is_proof_but_a_fork_stays_apart(local):
    work(local, "example.org/acme/shop", COMMIT)
    work(local, "example.org/ann/fork", COMMIT)
    local.say(
        "abc1234 (HEAD -> fix) Add the cart",
        role="tool",
        project="/gone/fix",
        detail={"command": "git log --oneline"},
    )
    assert (slugs(local), proposed(local)) == (["fork", "shop"], [])


@pytest.mark.parametrize(
    "visit",
    [
        "cd ../shop && git push",
        "cd /src/other && git pull",
        "git -C ~/shop remote -v",
        "cd shop && git push",
        "git fetch upstream",
        "git clone git@example.org:acme/shop.git; git remote -v",
    ],
)
def test_a_visit_to_another_repository_proves_nothing(local, visit):
    work(local, SHOP)
    work(local, "/gone/blog", {"command": visit, "remotes": [SHOP]})
    assert (slugs(local), proposed(local)) == (["blog", "shop"], [])


def test_a_remote_seen_after_the_agent_left_the_folder_only_makes_a_proposal(local):
    work(local, SHOP)
    work(local, "/gone/blog", {"command": "cd /src/other"}, PUSH)
    assert (slugs(local), proposed(local)) == (["blog", "shop"], [("shop", ["blog"])])


def test_proof_crosses_no_token_and_no_ignore_rule_and_no_undoing(local, open_sqlite):
    work(local, "/gone/one", PUSH)
    unmerge(local, "one")
    work(local, "/gone/one", PUSH, COMMIT)
    work(local, SHOP, COMMIT)
    work(open_sqlite(capture={"ignore_projects": ["shop"]}), "/gone/two", PUSH)
    local.as_token("ann", projects=["shop"])
    work(local, "/gone/three", PUSH)
    assert slugs(local) == ["one", "shop", "three", "two"]


@pytest.mark.parametrize(
    "layout",
    [
        "/Users/a/code/shop-fix-{}",
        "/Users/a/code/shop.worktrees/fix-{}",
        "/Users/a/code/shop/.worktrees/fix-{}",
        "/Users/a/worktrees/shop/feat/fix-{}",
        "/Users/a/conductor/workspaces/shop/city{}",
        "/Users/a/.codex/worktrees/a{}f/shop",
        "C:\\Users\\a\\Shop-Worktrees\\fix-{}",
    ],
)
@pytest.mark.parametrize("main", [SHOP, "/Users/a/code/shop", None])
def test_gone_worktrees_with_no_proof_make_one_proposal(local, layout, main):
    for folder in filter(None, [main, "/Users/a/code/blog", *map(layout.format, range(3))]):
        work(local, folder)
    [item] = local.inbox()
    assert item["kind"] == "project_merge"
    assert len(slugs(local)) == 4 + bool(main)
    local.review(item, "accept")
    assert len(slugs(local)) == 2
    assert {"blog", *["shop"] * bool(main)} <= set(slugs(local))


def test_27_sibling_folders_with_files_in_common_make_one_proposal(grove):
    for number in range(27):
        files = [f"src/part{number}.py", f"src/part{number + 1}.py"]
        work(grove, f"/gone/branch{number}", {"files": files})
    [item] = grove.inbox()
    assert (len(item["fields"]["projects"]), grove.status().inbox) == (26, 1)
    assert item["id"] in brief(grove, "/gone/branch5")["text"]
    with pytest.raises(Forbidden):
        grove.as_token("ann").review(item, "accept")
    assert grove.as_token("bob", projects=["branch0"]).inbox() == []


def test_a_laptops_folder_with_two_remotes_is_proposed_but_a_containers_is_not(local):
    for folder in ("file://laptop/Users/ann/shop", "file://box/app"):
        for number, remote in enumerate(
            [SHOP, RENAMED] if "shop" in folder else ["a.org/b/c", "a.org/d/e"]
        ):
            turn = {"id": f"{folder}{number}", "conversation": "c", "role": "human", "text": "hi"}
            local.call("POST", "/v1/turns", turns=[turn | {"project": remote, "folder": folder}])
    assert proposed(local) == [("shop", ["store"])]


def test_a_rejected_proposal_does_not_come_back(grove):
    for folder in ("/gone/shop", "/gone/shop-admin"):
        work(grove, folder)
    [item] = grove.inbox()
    grove.review(item, "reject")
    work(grove, "/gone/shop-admin")
    assert (slugs(grove), grove.inbox()) == (["shop", "shop-admin"], [])


def test_a_remote_that_names_no_repository_is_none():
    assert place_of("/gone/shop", "https://example.org/..git", "laptop").name == "shop"


def test_two_repositories_named_api_stay_apart(local, tmp_path):
    work(local, checkout(tmp_path / "a/api", "git@example.org:a/api"))
    work(local, checkout(tmp_path / "b/api", "git@example.org:b/api"))
    work(local, checkout(tmp_path / "c/api"))
    assert (slugs(local), local.inbox()) == (["api", "api-2", "api-3"], [])


def set_url(folder):
    git(folder, "remote", "set-url", "origin", RENAMED)
    return folder


def remove_remote(folder):
    git(folder, "remote", "remove", "origin")
    return folder


def add_remote(folder):
    git(folder, "remote", "add", "origin", SHOP)
    return folder


def move(folder):
    return folder.rename(folder.with_name("moved"))


def clone_again(folder):
    shutil.rmtree(folder)
    return checkout(folder.with_name("again"), "https://example.org/acme/shop")


def link(folder):
    folder.with_name("link").symlink_to(folder)
    return folder.with_name("link")


@pytest.mark.parametrize(
    ("remote", "changes"),
    [
        (SHOP, [set_url]),
        (SHOP, [set_url, move]),
        (SHOP, [remove_remote, move]),
        (SHOP, [clone_again]),
        (None, [move]),
        (None, [add_remote, move]),
        (None, [link]),
    ],
)
def test_a_project_survives_what_people_do_to_a_checkout(local, tmp_path, remote, changes):
    folder = checkout(tmp_path / "shop", remote)
    remember(local, folder)
    for change in changes:
        folder = change(folder)
    assert remembers(local, folder)
    work(local, folder)
    assert (slugs(local), local.inbox()) == (["shop"], [])


def test_a_checkout_that_is_given_a_known_remote_joins_its_project(local, tmp_path):
    work(local, SHOP)
    folder = checkout(tmp_path / "draft")
    remember(local, folder)
    work(local, add_remote(folder))
    assert slugs(local) == ["shop"]
    assert remembers(local, SHOP)


def test_a_folder_that_comes_to_hold_another_repository_is_another_project(local, tmp_path):
    remember(local, checkout(tmp_path / "shop", SHOP))
    shutil.rmtree(tmp_path / "shop")
    work(local, checkout(tmp_path / "shop", "git@example.org:other/blog"))
    assert slugs(local) == ["blog", "shop"]


def test_a_plain_folder_is_one_project_under_any_spelling(local, tmp_path):
    folder = tmp_path / "caf\u00e9"
    folder.mkdir()
    remember(local, link(folder))
    for spelt in (folder, f"{folder}/", f"{folder}//x/..", tmp_path / "cafe\u0301"):
        assert remembers(local, spelt)


@pytest.mark.parametrize(
    "spelt", ["c:/users/ANN/shop/", "\\\\?\\C:\\Users\\ann\\shop", "/mnt/c/Users/ann/shop"]
)
def test_a_windows_folder_is_one_project_under_any_spelling(local, spelt):
    remember(local, "C:\\Users\\ann\\shop")
    assert remembers(local, spelt)


def test_work_below_a_home_of_dotfiles_stays_apart(local):
    home = repository(Path.home(), "git@example.org:ann/dotfiles")
    for name in ("taxes", "novel"):
        (home / name).mkdir()
    remember(local, home / "taxes")
    work(local, home / "novel")
    work(local, home)
    assert (slugs(local), local.inbox()) == (["dotfiles", "novel", "taxes"], [])
    assert not remembers(local, home / "novel")


@pytest.mark.parametrize("works_on", [False, True])
def test_where_grove_cannot_tell_the_brief_and_doctor_give_the_command(
    local, tmp_path, capsys, works_on
):
    folder = checkout(tmp_path / "shop", SHOP)
    remember(local, folder)
    shutil.rmtree(folder)
    checkout(folder, "git@example.org:new-team/shop")
    if works_on:
        work(local, folder)

    advice = brief(local, folder)["text"].partition("`grove projects merge ")[2].partition("`")[0]
    findings = command(capsys, "doctor")[1]["findings"]
    assert [advice in each["detail"] for each in findings if each["check"] == "projects"] == [True]
    command(capsys, "projects", "merge", *shlex.split(advice))
    assert (slugs(local), local.status().project_doubts) == (["shop"], [])
    assert remembers(local, folder)


def test_a_moved_plain_folder_is_told_of_its_likely_project(local, tmp_path):
    remember(local, tmp_path / "before/novel")
    (tmp_path / "after/novel").mkdir(parents=True)
    assert "is likely the project novel" in brief(local, tmp_path / "after/novel")["text"]


def test_adding_the_new_remote_by_hand_strands_no_turn(local, tmp_path):
    folder = repository(tmp_path / "shop", SHOP)
    work(local, folder)
    (folder / ".git/config").write_text(f'[remote "origin"]\n\turl = {RENAMED}\n')
    remember(local, folder)
    local.call("POST", "/v1/projects/{id}", "shop", locator=RENAMED)
    assert slugs(local) == ["shop"]
    assert remembers(local, "shop")


WORKTREES = ["/Users/a/code/shop.worktrees/2", "/Users/a/code/shop.worktrees/ui"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("proof", [[COMMIT], []], ids=["joined", "proposed"])
def test_a_merged_project_does_not_take_a_worktrees_name(local, order, proof):
    for folder in [*WORKTREES, "/Users/a/code/shop"][::order]:
        work(local, folder, *proof)
    for item in local.inbox():
        local.review(item, "accept")
    assert slugs(local) == ["shop"]


def test_proposals_to_merge_come_on_the_inboxs_last_pages(local):
    for name in ("shop", "blog"):
        for folder in (f"/Users/a/code/{name}", f"/Users/a/code/{name}/.worktrees/{name}-fix"):
            work(local, folder)
    local.direct({"op": "put", "id": "decision:tabs", "title": "Use tabs", "status": "accepted"})

    pages = [local.call("GET", "/v1/inbox", limit=1)]
    while "next" in pages[-1]:
        pages.append(local.call("GET", "/v1/inbox", limit=1, after=pages[-1]["next"]))

    items = [item for page in pages for item in page["items"]]
    assert [item["kind"] for item in items] == ["proposal", "project_merge", "project_merge"]
    assert [item["id"] for item in items] == [item["id"] for item in local.inbox()]
