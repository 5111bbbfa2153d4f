"""Secrets known by their position: after a program's flag, or in a field of a known line.

Each pattern's last group that matched is the secret. Its repeats are bounded.
"""

import re
from collections.abc import Iterator, Set

from grove.core.redaction.secret_labels import is_filled_in

_VALUE = r"""(?:'([^'\n]{3,256})'|\\?"([^"\\\n]{3,256})\\?"|(?!-)([^\s'"`;|\\]{3,256}))"""
# The rest of one command, which a backslash may carry over to the next line.
_ARGUMENTS = r"(?= )(?:[^\n|;&`]|(?<=\\)\n){0,300}?"
_AFTER_A_CLIENT = "|".join(
    f"(?<={client} login)" for client in ("docker", "podman", "registry", "az", "oc", "cf")
)
_OPAQUE = r"[A-Za-z0-9+/%_.-]{16,}+=*+"


def _flag(program: str, flag: str) -> str:
    return rf"{program}{_ARGUMENTS} {flag}{_VALUE}"


# By a clue, in lower case, that the text must hold for the pattern to be worth trying.
POSITIONS = {
    "mysql": [_flag(r"mysql\w{0,10}", "-p")],
    "mariadb": [_flag(r"mariadb[\w-]{0,10}", "-p")],
    "7z": [_flag(r"7z[ar]? [axet]", "-p")],
    "sshpass": [rf"sshpass -p ?{_VALUE}"],
    " login ": [_flag(rf" login(?:{_AFTER_A_CLIENT})", "-p ")],
    # In prose, "the vault login fails" has a plain word there.
    "vault login ": [rf"vault login (?:-\S{{1,200}} ){{0,4}}(?=[^\s=]*\d)(?![\w-]+=){_VALUE}"],
    "mongo": [_flag(r"mongo(?:sh|dump|restore|export|import)?(?= +-| +\S+://)", r"-p (?!\d+:)")],
    "cypher-shell": [_flag("cypher-shell", "-p ")],
    "sqlcmd": [_flag("sqlcmd", "-P ?")],
    "mosquitto": [_flag("mosquitto_[ps]ub", "-P ")],
    "zip ": [_flag("zip", "-P ")],
    "redis-cli": [_flag("redis-cli", "(?:-a|AUTH|auth) ")],
    "ldap": [_flag(r"ldap(?:search|add|modify|delete|whoami|passwd)", "-w ")],
    "passwd": [
        rf"htpasswd -\w{{0,4}}b\w{{0,4}} (?:-\w+ ){{0,3}}\S+ \S+ {_VALUE}",
        r"""echo ["']?\w{1,32}:([^\s"']{3,256})["']? ?\| ?(?:sudo )?chpasswd""",
    ],
    "-pass": [
        rf"-[Pp]assword(?:(?<= -.{{8}})|(?<=set-initial-password)) {_VALUE}",
        rf"-pass(?:in|out)? pass:{_VALUE}",
        rf"echo (?:-n )?{_VALUE} ?\|[^\n|]{{0,200}}? --password-stdin",
    ],
    "pass ": [rf"pass(?:(?<=requirepass)|(?<=storepass)|(?<=keypass)) {_VALUE}"],
    "sudo -s": [rf"echo {_VALUE} ?\| ?sudo -S"],
    "securestring": [rf"ConvertTo-SecureString (?:-String )?{_VALUE}"],
    "rabbitmqctl": [rf"rabbitmqctl (?:add_user|change_password) \S+ {_VALUE}"],
    "smbclient": [_flag("smbclient", r"-U \w{1,64}%")],
    "identified ": [
        r"(?i:identified (?:with \w+ )?by (?:password )?)'([^'\n]{3,256})'",
        rf"IDENTIFIED BY (?!PASSWORD|RANDOM){_VALUE}",
        rf"(?i:user \w+ identified by (?!password|random)){_VALUE}",
    ],
    "auth": [
        rf"masterauth {_VALUE}",
        rf"_AUTH(?:=|: )[\"']?\w{{1,32}}[/:](?!/){_VALUE}",
        r"""auth(?:(?<=_auth) ?= ?"?|(?<="auth)": ?")([A-Za-z0-9+/]{12,}+=*+)(?![\w.(-])""",
        rf"""uth(?:=|\.basic|_basic)?\(["'][^"'\n]{{1,64}}["'], ?(?=["']){_VALUE}""",
        rf"--auth[ =]\w{{1,64}}:{_VALUE}",
    ],
    "cookie: ": [
        rf"(?i:cookie): (?:[^\n]{{0,300}}?; )??[\w.-]{{0,32}}(?i:sess|sid)\w{{0,8}}=({_OPAQUE})"
    ],
    "-key-data: ": [rf"-key-data: ({_OPAQUE})"],
    "sig=": [rf"[?&]sig=({_OPAQUE})"],
    "psk=": [rf"\bpsk={_VALUE}"],
    "@tcp(": [r"\w:([^\s\"'`]{3,128})@tcp\("],
    "sqlplus ": [r"sqlplus (?:-\w+ ){0,3}\w{1,64}/([^\s@]{3,128})"],
    "jdbc:oracle": [r"jdbc:oracle:\w+:\w+/([^\s@]{3,128})@"],
    ":5432:": [r"(?m):5432:[\w*-]{1,64}:[\w*-]{1,64}:(\S{3,256})$"],  # a .pgpass file
}


def positional_secrets(text: str, clues: Set[str]) -> Iterator[tuple[int, int]]:
    for clue in clues & POSITIONS.keys():
        for pattern in POSITIONS[clue]:
            for match in re.finditer(pattern, text):
                if is_filled_in(match[match.lastindex or 0]):
                    yield match.span(match.lastindex or 0)
