"""Themes: one loader for the bundled TOML files and the user's own."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.style import Style
from rich.theme import Theme as RichTheme
from textual.color import Color, ColorParseError
from textual.theme import BUILTIN_THEMES, Theme

from brain_tui.config import config_folder
from brain_tui.model.caching import cached_property

DEFAULT = "dark"
_PACKAGE = Path(__file__).parent.parent
_INKS = ("primary", "secondary", "accent", "success", "warning", "error")


@dataclass(frozen=True)
class Look:
    name: str
    dark: bool
    colors: dict[str, str]

    @property
    def is_ansi(self) -> bool:
        return self.colors["background"] == "ansi_default"

    @property
    def theme(self) -> Theme:
        colors = self.colors
        own = {
            "border-blurred": colors["border"],
            "text-muted": colors["muted"],
            "scrollbar": colors["border"],
        }
        own |= dict.fromkeys(("scrollbar-hover", "scrollbar-active"), colors["primary"])
        if not self.is_ansi:
            own["input-selection-background"] = colors["cursor"]
        return Theme(
            name=self.name,
            **{name: colors[name] for name in (*_INKS, "foreground", "background", "surface")},  # type: ignore[arg-type]
            panel=colors["idle_cursor"],
            boost="ansi_default" if self.is_ansi else None,
            dark=self.dark,
            text_alpha=1,
            ansi=self.is_ansi,
            variables=(BUILTIN_THEMES["ansi-dark"].variables if self.is_ansi else {}) | own,
        )

    def _tint(self, ink: str) -> Style:
        if self.is_ansi:
            return Style()
        background = Color.parse(self.colors["background"])
        return Style(bgcolor=background.blend(Color.parse(self.colors[ink]), 0.1).rich_color)

    @cached_property
    def console(self) -> Console:
        """A console that turns the style names of the views into this theme's colours."""
        color = {name: Color.parse(value).rich_color for name, value in self.colors.items()}
        styles = {name: Style(color=color[name]) for name in (*_INKS, "border")}
        styles |= {
            "muted": Style(dim=True) if self.is_ansi else Style(color=color["muted"]),
            "key": Style(color=color["accent"], bold=True),
            "heading": Style(color=color["primary"], bold=True),
            "match": Style(color=color["warning"], bold=True, underline=True),
            "removed": Style(color=color["error"], bold=True, underline=True),
            "added": Style(color=color["success"], bold=True, underline=True),
            "cursor": Style(reverse=True) if self.is_ansi else Style(bgcolor=color["cursor"]),
            "idle_cursor": Style(bold=True) if self.is_ansi else Style(bgcolor=color["idle_cursor"]),
        }
        styles |= {"code": styles["secondary"], "subheading": styles["primary"] + Style(italic=True)}
        styles |= {"emphasis": Style(italic=True)}
        styles |= {"removed_line": self._tint("error"), "added_line": self._tint("success")}
        return Console(
            theme=RichTheme(styles), color_system="truecolor", markup=False, emoji=False, highlight=False
        )


def _read(path: Path, fallback: Look | None) -> Look:
    document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    colors, dark = document.pop("colors", {}), document.pop("dark", True)
    if document or not isinstance(colors, dict) or not isinstance(dark, bool):
        raise ValueError(
            f"{next(iter(document), 'a value')} is wrong; a theme has dark = true or false, and [colors]"
        )
    for name, value in colors.items():
        if fallback and name not in fallback.colors:
            raise ValueError(f"colors.{name} is not one of {', '.join(fallback.colors)}")
        try:
            Color.parse(str(value))
        except ColorParseError:
            raise ValueError(f"colors.{name} is not a colour") from None
    return Look(path.stem, dark, (fallback.colors if fallback else {}) | colors)


def load_looks() -> tuple[dict[str, Look], list[str]]:
    """Every theme by name, and what was wrong with the user's. A colour left out comes from `dark`."""
    bundled = _PACKAGE / "themes" if (_PACKAGE / "themes").is_dir() else _PACKAGE.parent / "themes"
    looks = {path.stem: _read(path, None) for path in sorted(bundled.glob("*.toml"))}
    problems = []
    for path in sorted((config_folder() / "themes").glob("*.toml")):
        try:
            if not path.stem.replace("-", "_").isidentifier():
                raise ValueError("name the file with letters, digits and dashes")
            looks[path.stem] = _read(path, looks[DEFAULT])
        except (OSError, ValueError) as error:
            problems.append(f"Theme {path.name}: {error}.")
    return looks, problems
