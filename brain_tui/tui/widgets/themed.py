"""Drawing Rich text, whose styles are names, in the current theme."""

from functools import cached_property
from typing import cast

from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from brain_tui.tui.ui import Ui


class Themed(Widget):
    """Works out its base style once, not for every line: that walks all its ancestors."""

    @cached_property
    def base_style(self) -> Style:
        return self.rich_style

    def notify_style_update(self) -> None:
        super().notify_style_update()
        vars(self).pop("base_style", None)
        self.forget_drawing()

    def forget_drawing(self) -> None:
        """Called when the colours may have changed."""


def console_of(widget: Widget) -> Console:
    return cast(Ui, widget.app).look.console


def strip_of(widget: Widget, text: Text, width: int, style: Style) -> Strip:
    # Assembled, because a text without spans is rendered without its own style.
    segments = Segment.apply_style(Text.assemble(text).render(console_of(widget)), style)
    return Strip(segments).adjust_cell_length(width, style)


def strips_of(widget: Themed, renderable: RenderableType, width: int) -> list[Strip]:
    console = console_of(widget)
    options = console.options.update(width=max(width, 1), height=None)
    return [Strip(line, width) for line in console.render_lines(renderable, options, style=widget.base_style)]
