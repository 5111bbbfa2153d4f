"""Every secret here is invented, and put together at run time so that no scanner reports it."""

import random
import string
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grove.core.redaction.text import redact, without_echo
from tests.capture.log_samples import ECHO


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


HEX = "0123456789abcdef"
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
TOKENS = [
    "sk-" + "ant-api03-" + noise(93) + "AA",
    "sk-" + "ant-" + "a" * 24,
    "sk-" + "proj-" + noise(60),
    "sk-" + noise(48),
    "ghp" + "_" + "A" * 36,
    "github" + "_pat_" + noise(82),
    "AKIA" + "A1B2C3D4E5F6G7H8",
    "xoxb" + "-1234567890-" + noise(24),
    "sk" + "_live_" + noise(24),
    "AIza" + noise(35),
    "eyJ" + noise(20) + ".eyJ" + noise(30) + "." + noise(43),
    # Only the catalogue knows these.
    "dop" + "_v1_" + noise(64, HEX),
    "shpat" + "_" + noise(32, HEX),
    "lin" + "_api_" + noise(40),
]
LABELLED = [
    ("DB_PASSWORD={} make", "swordfish"),
    ("export PGPASSWORD='{}'", "two words"),
    ("  POSTGRES_PASSWORD: {}\n", "mysecretpassword"),
    ("password: {}\nhost: db", "swordfish"),
    ("DB_PASS={}", "tr0ub4dor&3"),
    ("Server=db;Password={};Port=1", "p@ss!word"),
    ("Uid=sa;Pwd={};", "hunter22"),
    ('{{"password": "{}", "user": "ann"}}', "hunter"),
    ('{{\\"api_key\\": \\"{}\\"}}', noise(20)),
    ("The password is {}.", "hunter2"),
    ("**Password:** `{}`", "hunter"),
    ("psql --password {} -h db", "hunter2"),
    ("aws_secret_access_key = {}", noise(20) + "/" + noise(19)),
    ("SECRET_KEY_BASE={}", noise(600, HEX)),
    ("STRIPE_KEY={}", noise(30)),
    ("GET /a?access_token={}&page=2", noise(18)),
    ("My API key is {}", noise(32, HEX)),
    ("Authorization: Bearer {}", "abcdefghij"),
    ("use bearer {} for it", noise(24)),
    ("Authorization: Basic {}", "YW5uOmh1bnRlcjI="),
    ("postgres://ann:{}@db.example.org:5432/app", "p@ss" + noise(20)),
    ("redis://:{}@localhost", "hunter"),
    ("curl -u ann:{} example.org", "hunter2"),
    ("İstanbul é token={}", noise(16)),
]
ORDINARY = [
    "commit " + noise(40, HEX) + " and sha256:" + noise(64, HEX),
    "id 123e4567-e89b-42d3-a456-426614174000",
    "/home/ann/src/task-management-system-2026/risk-assessment-overview.py",
    "def login(user: str, password: str, token: Token | None = None):",
    "connect(password=password, token=self.token, secret=load_secret(), api_key=apiKey)",
    'password = os.environ["DB_PASSWORD"]\ntoken = tokens[0]',
    "DB_PASSWORD=${DB_PASSWORD} API_KEY=$KEY TOKEN=<your token> PWD=/src/app",
    "max_tokens=4096 MAX_TOKEN=100000 cache_key = 'user1:profile' first_pass = 'lexer'",
    '"password": "Enter your password"',
    "The password is stored in the vault, and the token is short-lived.",
    "Could not read password: permission denied",
    "Use Bearer authentication at http://localhost:8080?to=ann@example.org",
    "git@example.org:ann/kiln.git ssh://git@example.org:22/kiln postgres://u:${PW}@db",
    "--- PASS: TestGlaze2Colours (0.01s)",
    "password: SecretStr",
    "请把数据库迁移到新集群 🙂",
    f'if line == "{BEGIN}":',
]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:9])
@pytest.mark.parametrize("before", ["", "\ufeffCafé uses ", '"a\\n '])
def test_a_providers_token_is_redacted(before, token):
    assert redact(f"{before}{token} today") == f"{before}[REDACTED] today"


@pytest.mark.parametrize(("context", "secret"), LABELLED, ids=[pair[0] for pair in LABELLED])
def test_a_labelled_secret_is_redacted_and_its_label_kept(context, secret):
    assert redact(context.format(secret)) == context.format("[REDACTED]")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n"])
@pytest.mark.parametrize("end", [[END], []])
def test_a_private_key_goes_whole_even_if_its_end_is_cut(newline, end):
    key = newline.join([BEGIN, noise(64), noise(63) + "/", *end])

    assert redact(f"Here: {key}, thanks") == "Here: [REDACTED], thanks"


@pytest.mark.parametrize("offset", [2**15 - 30, 2**15 + 2**12 - 30, 10**5])
def test_a_token_is_found_anywhere_in_a_long_text(offset):
    padding = "é " * (offset // 3)

    assert redact(f"{padding}{TOKENS[-3]} {padding}") == f"{padding}[REDACTED] {padding}"


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a<private>x\ny</private>b", "a b"),
        ("a <PRIVATE>x <private>y</private> z</private>b", "a b"),
        ("a <private>to the end", "a "),
        ("a </private> b", "a </private> b"),
        ("a\0b\ud800c\ud83d\ude42", "a\ufffdb\ufffdc🙂"),
    ],
)
def test_private_spans_and_unstorable_characters_go(text, expected):
    assert redact(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Before\n{ECHO}\nafter{ECHO}", "Before\n\nafter"),
        (f"Why <grove-memory> here? {ECHO} Odd.", "Why <grove-memory> here?  Odd."),
        ("<grove-memory> is a tag", "<grove-memory> is a tag"),
        ("<grove-memory>\nAnn asked about <grove-memory> once\n</grove-memory>New", "New"),
    ],
)
def test_groves_own_output_goes_and_a_mention_stays(text, expected):
    assert without_echo(text) == expected


FRAGMENTS = [*TOKENS[3:7], TOKENS[-1], BEGIN, END, "<private>", "</private>", "<pri", "vate>"]
FRAGMENTS += ["password", "TOKEN", "Bearer ", "://a:", "@b", "hunter2", *"=:\"' \n\\\0é"]


@settings(derandomize=True, database=None, deadline=None, max_examples=1000)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_redacting_twice_changes_nothing_more(text):
    once = redact(text)

    assert redact(once) == once


def test_prose_is_redacted_without_loading_the_catalogue():
    program = (
        "import sys; from grove.core.redaction.text import redact;"
        "from grove.capture.documents import is_document;"
        "print(redact('task:ship-billing PASSWORD=hunter'),"
        " {'kingfisher_sdk', 'pyarrow'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)

    assert done.stdout == "task:ship-billing PASSWORD=[REDACTED] set()\n"
