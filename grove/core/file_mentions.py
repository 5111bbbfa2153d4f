"""Whether some prose names a file: by its path, its name, its folder or a pattern."""

import re
from fnmatch import fnmatchcase

_PATH_LIKE = re.compile(r"[\w.*@~/\\-]+")
_FILE_NAME = re.compile(r"[^*]*\w\.[A-Za-z]\w{0,7}")
_IDENTIFIER = re.compile(r".*(?:[a-z][A-Z]|\w[_-]\w).*")
_SHORTEST_STEM = 8
# Every project has many files and folders of these names.
_COMMON_STEMS = frozenset({"index", "__init__", "mod", "page", "route", "layout", "types", "skill"})
_COMMON_FOLDERS = frozenset({"src", "lib", "app", "apps", "packages", "pkg", "internal"})


def mentions_file(text: str, path: str) -> bool:
    return any(_names(word, path) for word in _words(text))


def files_named(text: str) -> list[str]:
    """The words that look like a file's path or name."""
    return list(dict.fromkeys(word for word in _words(text) if _FILE_NAME.fullmatch(word)))


def search_words(path: str) -> list[str]:
    """For one search by the file's name, and one by its folders."""
    folders, _, name = path.rpartition("/")
    return [words for words in (name, folders.replace("/", " ")) if words]


def _words(text: str) -> list[str]:
    words = (word.replace("\\", "/").rstrip(".") for word in _PATH_LIKE.findall(text))
    return [word.removeprefix("@").removeprefix("./") for word in words]


def _names(word: str, path: str) -> bool:
    name = path.rpartition("/")[2]
    stem = name.rpartition(".")[0]
    if word == stem:  # such as a component, or a module
        return len(stem) >= _SHORTEST_STEM and bool(_IDENTIFIER.fullmatch(stem))
    if "." not in word and "/" not in word:
        return word == name and name[0].isupper()  # Makefile
    word, path, name = word.casefold(), path.casefold(), name.casefold()
    if "*" in word.strip("*") or word.startswith("*.") or word.endswith(("/*", "/**")):
        is_specific = "/" in word or word.count(".") > 1
        return is_specific and fnmatchcase(f"/{path}", f"*/{word.replace('**/', '*')}")
    word = word.strip("*")
    if word == name:
        return word == path or stem.casefold() not in _COMMON_STEMS
    if f"/{path}".endswith(f"/{word}") or (word.startswith("/") and word.endswith(f"/{path}")):
        return True
    folder = word.strip("/")
    is_a_folder = "/" in word[1:] and folder not in _COMMON_FOLDERS
    return is_a_folder and f"/{folder}/" in f"/{path}"
