import pytest
from hypothesis import given
from hypothesis import strategies as st

from grove.core.terms import index_terms, query_terms


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("deploying", "We DEPLOYED it"),
        ("cafe", "the Café's menu"),
        ("STRASSE", "Straße"),
        ("迁移", "请把数据库迁移到新集群"),
        ("库", "请把数据库迁移到新集群"),
        ("デプロイ", "明日デプロイを延期します"),
        ("ﾃﾞﾌﾟﾛｲ", "明日デプロイを延期します"),
        ("배포", "내일 배포를 연기합니다"),
        ("ระบบ", "ย้ายระบบพรุ่งนี้"),
        ("हिन्दी", "यह हिन्दी है"),
        ("app/main.py", "see src/app/main.py:12"),
        ("retry policy", "class HTTPRetryPolicy:"),
        ("retry policy", "RETRY_POLICY = 3"),
        ("2.4", "release 2.4.1"),
        ("C++", "written in c++17"),
        ("x" * 5000, "a " + "x" * 5000),
    ],
)
def test_a_text_is_indexed_under_every_term_of_a_query_for_it(query, text):
    assert query_terms(query)
    assert set(query_terms(query)) <= set(index_terms(text).split())


def test_c_and_its_successors_are_different_words():
    assert query_terms("C C++ C#") == ["c", "cplusplus", "csharp"]


def test_a_version_is_not_found_by_its_digits_in_another_order():
    assert not set(query_terms("2.4")) <= set(index_terms("4.2").split())


def test_a_query_gives_distinct_terms_in_order_without_stop_words():
    assert query_terms("Why didn't the builds build Ann's cache?") == ["build", "ann", "cach"]


@given(st.text(), st.text(), st.text())
def test_whole_words_are_found_in_any_surroundings(before, words, after):
    assert set(query_terms(words)) <= set(index_terms(f"{before} {words} {after}").split())


@given(st.text(st.characters()))
def test_a_term_is_short_and_holds_no_search_syntax(text):
    for term in index_terms(text).split(" ") if index_terms(text) else []:
        assert 0 < len(term.encode()) < 255
        assert all(c.islower() or c.isdigit() for c in term if c.isascii())
