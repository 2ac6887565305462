"""Taking secrets out of a file's bytes, in whatever encoding it has."""

from brain_tui.formats.encoding import decode
from brain_tui.text import secrets


def redacted(data: bytes) -> bytes:
    saved = decode(data)
    text, kinds = secrets.redact(saved.text)
    return saved.encode(text) if kinds else data


def secrets_in(data: bytes) -> list[str]:
    return [secret for _, secret in secrets.find_secrets(decode(data).text)]


def masked(data: bytes, found: list[str]) -> bytes:
    saved = decode(data)
    text = saved.text
    for secret in sorted(filter(secrets.is_unmistakable, found), key=len, reverse=True):
        text = text.replace(saved.new(secret), secrets.REDACTED).replace(secret, secrets.REDACTED)
    text = "\n".join(
        secrets.redact(line)[0] if any(secret in found for _, secret in secrets.find_secrets(line)) else line
        for line in text.split("\n")
    )
    return data if text == saved.text else saved.encode(text)
