"""Code in the colours of the theme."""

from functools import lru_cache
from typing import TYPE_CHECKING

from rich.text import Text

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_STYLES = {
    "Token.Comment": "muted",
    "Token.Keyword": "primary",
    "Token.Literal.String": "success",
    "Token.Literal.Number": "warning",
    "Token.Generic.Inserted": "success",
    "Token.Generic.Deleted": "error",
    **{f"Token.Name.{name}": "secondary" for name in ("Builtin", "Class", "Function", "Tag", "Variable")},
}


@lru_cache(maxsize=64)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asking for an unknown name would search every installed package for plug-ins.
    is_known = any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    return get_lexer_by_name(language) if is_known else None


@lru_cache(maxsize=256)
def _style(token: str) -> str:
    return next((style for start, style in _STYLES.items() if token.startswith(start)), "")


@lru_cache(maxsize=64)
def highlighted_lines(code: str, language: str) -> list[Text]:
    text = Text(code)
    if language and (lexer := _lexer(language.split()[0].lower())):
        for start, token, value in lexer.get_tokens_unprocessed(code + "\n"):
            text.stylize(_style(str(token)), start, start + len(value))
    return list(text.split(allow_blank=True))
