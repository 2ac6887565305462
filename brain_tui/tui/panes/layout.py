"""Where the four panes stand. The layout follows the focus, and the text being decided on stays in view."""

from typing import Literal

from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import Layout, WidgetPlacement
from textual.widget import Widget

Name = Literal["sessions", "memories", "review", "detail"]
_TINY, _NARROW, _WIDE, _THREE_COLUMNS = 70, 100, 161, 240
_TABLE = 9
"""The least height of the table, which leaves it five rows."""
_FOLDED = 2
"""The height of a pane of which only the title is left."""


class Placed(Layout):
    """Puts each widget in its region, and leaves out those that have none."""

    name = "placed"

    def __init__(self) -> None:
        self.regions: dict[Widget, Region] = {}

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> list[WidgetPlacement]:
        return [
            WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, widget)
            for widget, region in self.regions.items()
        ]


def _stacked(x: int, width: int, heights: dict[Name, int]) -> dict[Name, Region]:
    regions, y = {}, 0
    for name, height in heights.items():
        regions[name], y = Region(x, y, width, height), y + height
    return regions


def _detail_height(height: int, needed: int) -> int:
    """Detail's height: one of three sizes, so that the table does not resize with every row."""
    steps = height // 3 + 1, height // 2, 2 * height // 3
    return min(next((step for step in steps if step >= needed), steps[-1]), max(height - _TABLE, steps[0]))


def arrange(
    size: Size, leading: Name, current: Name, *, is_enlarged: bool, needed: int, projects: int
) -> dict[Name, Region]:
    """The region of each pane that is shown. `needed` and `projects` are the heights of panes 4 and 1."""
    width, height = size
    is_reading = current in ("review", "detail")
    below = 2 * height // 3 if is_reading else _detail_height(height, needed)
    if current == "detail" and (is_enlarged or width < _TINY):
        return {"detail": size.region}
    if width < _TINY or (is_enlarged and not is_reading):
        below = height // 3 + 1 if is_enlarged else below
        return _stacked(0, width, {leading: height - below, "detail": below})
    if is_enlarged:
        return {
            leading: Region(0, 0, width // 2, height),
            "detail": Region(width // 2, 0, width - width // 2, height),
        }
    if _NARROW <= width < _WIDE:
        left = 34 if current == "memories" else 40
    else:
        left = 30 if width < _NARROW else 48
    if is_reading:
        top = min(projects, max(height // 5, 4))
        heights: dict[Name, int] = {"sessions": top, "memories": _FOLDED, "review": _FOLDED}
        heights[leading] += height - sum(heights.values())
        return _stacked(0, left, heights) | {"detail": Region(left, 0, width - left, height)}
    top = max(min(projects, 2 * height // 3 if current == "sessions" else height // 2), height // 4)
    lists = _stacked(0, left, {"sessions": top, "review": height - top})
    if width < _THREE_COLUMNS:
        return lists | _stacked(left, width - left, {"memories": height - below, "detail": below})
    table = (width - left) * 11 // 20
    return (
        lists
        | _stacked(left, table, {"memories": height})
        | _stacked(left + table, width - left - table, {"detail": height})
    )
