"""A search for a class finds one thing."""

import re
from collections import Counter

from tests.support.isolation import ROOT


def test_no_two_modules_offer_a_class_of_the_same_name():
    sources = [file.read_text(encoding="utf-8") for file in (ROOT / "grove").rglob("*.py")]
    names = Counter(re.findall(r"^class ([A-Z]\w*)", "\n".join(sources), re.MULTILINE))

    assert "Reconciler" in names
    assert [name for name, count in names.items() if count > 1] == []
