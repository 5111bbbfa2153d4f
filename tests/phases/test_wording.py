import pytest

from grove.phases.shared.wording import Relation, relation

EXPECTED = {
    Relation.SAME: [
        ("Fix the flaky login test", "fix flaky login tests"),
        ("Billing service", "Biling service"),
        ("Postgres", "PostgreSQL"),
        ("Check-out page", "Checkout page"),
        ("Don't log tokens", "Do not log tokens"),
        ("数据库迁移", "数据库迁移"),
    ],
    Relation.NEAR: [
        ("Move from MySQL to Postgres", "Move from Postgres to MySQL"),
        ("Billing service", "Billing service tests"),
        ("Port the C++ client", "Port the C# client"),
        ("Roll out plan A", "Roll out plan B"),
        ("明天要把数据库迁移到新集群", "明天不要把数据库迁移到新集群"),
    ],
    Relation.OPPOSITE: [
        ("Always squash commits", "Never squash commits"),
        ("Use retries", "Don’t use retries"),
        ("Enable the cache", "Disable the cache"),
        ("Windows is supported", "Windows is unsupported"),
        ("Deploy with approval", "Deploy without approval"),
    ],
    Relation.DISTINCT: [
        ("node-101", "node-102"),
        ("Release 2.4", "Release 4.2"),
        ("Upgrade to v1.10", "Upgrade to v11.0"),
        ("Audit of 2026-03-04", "Audit of 2026-04-03"),
        ("Close the June books", "Close the July books"),
        ("Import the ledger", "Export the ledger"),
        ("Do not enable the cache", "Disable the cache"),
        ("Use retries", "Do not use retries for payments"),
    ],
    Relation.UNLIKE: [("Billing service", "Quarterly plan"), ("?", "!")],
}


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [(*pair, expected) for expected, pairs in EXPECTED.items() for pair in pairs],
)
def test_two_titles_relate_the_same_way_in_either_order(first, second, expected):
    assert (relation(first, second), relation(second, first)) == (expected, expected)
