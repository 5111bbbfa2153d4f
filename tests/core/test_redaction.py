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
    "grove" + "_" + noise(48, HEX),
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
IN_SQL = [
    "CREATE ROLE app WITH LOGIN PASSWORD '{}';",
    "alter user app with encrypted password '{}';",
    "CREATE USER 'app'@'%' IDENTIFIED BY '{}';",
    "ALTER USER app IDENTIFIED WITH mysql_native_password BY '{}';",
    "CREATE USER app IDENTIFIED BY {};",
    'alter user app identified by "{}";',
    "SET PASSWORD FOR 'app'@'%' = '{}';",
    "SET PASSWORD = PASSWORD('{}');",
    "CREATE LOGIN app WITH PASSWORD = N'{}';",
    "CREATE USER ann SET PASSWORD '{}' CHANGE NOT REQUIRED",
    """psql -c "ALTER USER app PASSWORD '{}'" """,
]
IN_COMMANDS = [
    "mysql -u root -p{} shop",
    "mysqldump -h db -P 3306 -uroot -p'{}' shop > shop.sql",
    "docker exec db mariadb \\\n  -u root -p{}",
    "sshpass -p {} ssh -p 2222 ann@db",
    "docker login -u ann -p {} registry.example",
    "az login --service-principal -u app -p {} --tenant t",
    "vault login {}",
    "vault login -no-print -address=https://vault:8200 {}",
    "vault login token={}",
    "mongosh -u ann -p {}",
    "cypher-shell -u neo4j -p '{}'",
    'sqlcmd -S db -U sa -P "{}"',
    "mosquitto_pub -u ann -P {} -t kiln",
    "unzip -P {} backup.zip",
    "7z a -p{} backup.7z docs",
    "redis-cli -h cache -a {} ping",
    "ldapsearch -D cn=admin -w {} -b dc=example",
    "htpasswd -bc .htpasswd ann {}",
    "keytool -list -storepass {}",
    "openssl pkcs12 -export -passout pass:{}",
    "neo4j-admin dbms set-initial-password {}",
    "echo 'ann:{}' | sudo chpasswd",
    "echo {} | docker login -u ann --password-stdin",
    "echo '{}' | sudo -S reboot",
    'ConvertTo-SecureString "{}" -AsPlainText -Force',
    "rabbitmqctl add_user ann {}",
    "sqlplus ann/{}@orders",
    "smbclient //files/share -U ann%{}",
    "curl --user=ann:{} example.org",
    "http --auth ann:{} example.org",
    "aws configure set aws_secret_access_key {}",
    "npm config set //registry.example/:_authToken {}",
    "git config --global sendemail.password {}",
    "gh secret set DEPLOY_TOKEN --body {}",
    "kubectl create secret generic db --from-literal=password={}",
    "setx API_KEY {}",
    "set -gx DB_PASSWORD {}",
    "$env:API_KEY = '{}'",
    "docker run -e NEO4J_AUTH=neo4j/{} neo4j",
]
IN_CONFIGURATION = [
    "- name: DB_PASSWORD\n  value: {}\n",
    '        - name: API_KEY\r\n          value: "{}"',
    '{{"name": "CLIENT_SECRET", "value": "{}"}}',
    "ParameterKey=DBPassword,ParameterValue={} ",
    "ENV API_KEY {}",
    "ENV DB_PASSWORD {}\nRUN make",
    '#define WIFI_PASSWORD "{}"',
    'variable "db_password" {{\n  type    = string\n  default = "{}"\n}}',
    "<password>{}</password>",
    '<add key="ApiKey" value="{}" />',
    '<property name="jdbc.password" value="{}"/>',
    "define('DB_PASSWORD', '{}');",
    'os.environ.setdefault("API_TOKEN", "{}")',
    'source.setPassword("{}");',
    'requests.get(url, auth=("ann", "{}"))',
    "password: |\n  {}\n",
    "machine api.example.org\n  login ann\n  password {}",
    "requirepass {}",
    "masterauth {}",
    "db.example.org:5432:shop:ann:{}",
    'psk="{}"',
    "DB_PW={}",
    "SMTP_CREDENTIALS={}",
    "ann:{}@tcp(db:3306)/shop",
    "jdbc:oracle:thin:ann/{}@db:1521:xe",
    "postgres://ann:{}@db/shop",
    "Passwort: {}",
    "пароль: {}",
]
LABELLED += [
    (context, secret)
    for context in IN_SQL + IN_COMMANDS + IN_CONFIGURATION
    for secret in ("Tr0ub4dor99", "k7/Qz+w!9xV2")
]
LABELLED += [
    ('{{"auths": {{"registry.example": {{"auth": "{}"}}}}}}', "YW5uOmh1bnRlcjI="),
    ("    client-key-data: {}", noise(80)),
    ("Cookie: theme=dark; sessionid={}", noise(32)),
    ("https://files.example/a?sv=2022&sig={}&se=1", noise(40)),
    ("CREATE USER app WITH PASSWORD '{}'", "correct horse"),
    ("mysql -uroot -p{}", "swordfish"),
]
ORDINARY = [
    "the vault login fails after an hour",
    "vault login -method=userpass username=ann2",
    "mysql -u root -p shop && mkdir -p out && docker run -p 8080:80 -P web",
    "mysql -h db -P3306 -p$DB_PASSWORD; ssh -p 22 db; docker run --name mongo -p 27017:27017 mongo",
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password",
    "- name: API_KEY\n  value: ${{ secrets.API_KEY }}\n- name: SORT_KEY\n  value: created_at",
    "CREATE USER app WITH PASSWORD '<password>'; SELECT password FROM users",
    "Each row is identified by its key. Set the password to something long.",
    "http://localhost:3000/@vite/client https://example.org:8443/u/ann@example.org",
    '<input type="password" name="password"> <label>Password</label>',
    '["username", "password", "email"] or "Forgot password " + name',
    "fetch(url, {credentials: 'include'})",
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
        ("load() -> Rsa<Private> fails. Use rustls.", "load() -> Rsa<Private> fails. Use rustls."),
        ("Vec<PKey<Private>> <private>x Rsa<Private></private> b", "Vec<PKey<Private>>  b"),
        ("Use `<private>` for that", "Use `<private>` for that"),
        ("PIN<Private> 1234</Private> b", "PIN b"),
        ("PIN<private> 1234", "PIN"),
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
