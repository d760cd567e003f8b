"""What must not reach an index, a log or a model. These are rules of thumb, and no guarantee."""

import re

_FILE = re.compile(
    r"""\.env(?:rc|[._-].*)? | .*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|token|secret|ovpn)
    | .*\.tf(?:state|vars)(?:\..*)? | id_(?:rsa|dsa|ecdsa|ed25519).* | [._](?:netrc|npmrc|pypirc|pgpass|htpasswd)
    | \.git-credentials | \.dockercfg | kubeconfig | \.\w+_history
    | \.?(?:(?:.*[._-])?(?:secrets?|credentials?)|(?:client_secret|service[-_]?account).*)
      (?:\.(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|properties|csv))
    | \.?(?:secrets?|credentials?)""",
    re.VERBOSE | re.IGNORECASE,
)
FOLDERS = frozenset({".ssh", ".aws", ".gnupg", ".kube", ".docker", ".secrets"})

_NAME = r"(?:password|passwd|pwd|secret|token|(?:api|access|secret|private)[_-]?key)"
# In each, the group `secret` is what is hidden.
_IN_ANY_FILE = [
    re.compile(pattern)
    for pattern in (
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?P<secret>(?:[^-]|-(?!----)){40,8000}+)(?=-----END)",
        r"\b(?P<secret>(?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza)"
        r"(?=[\w-]{0,60}\d)[\w-]{20,}|(?:AKIA|ASIA)[0-9A-Z]{16}\b|eyJ[\w-]{10,500}\.eyJ[\w-]{10,4000}\.[\w-]{10,})",
        r"://[^\s/:@\"']{0,100}:(?P<secret>[^\s/@\"'{}$<>]{3,200})@",
        rf"""(?i){_NAME}["']?(?:: ?\w+)?[ \t]*(?::=|=>|[=:])[ \t]*b?(["'`])(?P<secret>[^\s"'`{{}}$<>]{{6,500}})\1""",
    )
]
# Outside source code, a value needs no quotes.
_IN_SETTINGS = re.compile(rf"(?i){_NAME}[ \t]*[=:][ \t]*(?P<secret>[^\s\"'`{{$<][^\s]{{5,500}})")
_SETTINGS = (".yaml", ".yml", ".ini", ".cfg", ".conf", ".properties", ".sh", "dockerfile")


def is_secret_file(name: str) -> bool:
    return _FILE.fullmatch(name) is not None


def mask(path: str, text: str) -> str:
    """The text with keys and passwords hidden, and every line where it was."""
    for pattern in (*_IN_ANY_FILE, *[_IN_SETTINGS] * path.lower().endswith(_SETTINGS)):
        text = pattern.sub(_hide, text)
    return text


def _hide(match: re.Match[str]) -> str:
    start, end = match.span("secret")
    hidden = "[secret]" + "\n" * match["secret"].count("\n")
    return match.string[match.start() : start] + hidden + match.string[end : match.end()]
