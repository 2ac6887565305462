"""Files that exist to hold a credential."""

from brain_tui.text.lazy import lazy_pattern
from brain_tui.text.secrets.shapes import key_block

_name = lazy_pattern(
    r"(?i)(?:^|/)(?:\.env(?!.*\.(?:example|sample|template|dist)$)(?:\.[^/]*)?|id_(?:rsa|dsa|ecdsa|ed25519)"
    r"|\.envrc|[._]netrc|\.pgpass|\.pypirc|\.git-credentials|\.htpasswd|\.aws/credentials"
    r"|[^/]*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx))$"
)
_base64 = lazy_pattern(r"[A-Za-z0-9+/]{16}")
_npm_login = lazy_pattern(r"(?m)^//\S+:_(?:authToken|auth|password)=[\w+/-]{8}")


def is_named_as_a_key(path: str) -> bool:
    return bool(_name().search(path))


def has_a_key(text: str) -> bool:
    """Whether a text holds a private key or npm's login. Code that only names their lines does not."""
    if ":_" in text and _npm_login().search(text):
        return True
    return "PRIVATE KEY" in text and any(_base64().search(one[0]) for one in key_block().finditer(text))
