"""Writes `screenshots/` from the demo brain."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from scripts.staging import play, staged_app

FOLDER = Path(__file__).parent.parent / "screenshots"
SHOTS = {
    "finding": ("dark", ["3", *"jjjj"]),
    "proof": ("dark", ["3", *"jjj"]),
    "lesson": ("dark", ["3", *"j" * 10]),
    "home": ("dark", []),
    "passages": ("dark", ["3", *"jjjj", "4", "j", "space", "space"]),
    "news": ("dark", ["w"]),
    "conflict": ("dark", ["3", "j", "j"]),
    "context": ("dark", ["b"]),
    "health": ("dark", ["H"]),
    "runs": ("dark", ["R", "j", "j"]),
    **{f"theme-{name}": (name, ["3", *"jjjjj"]) for name in ("dark", "light", "terminal", "high-contrast")},
}


async def take(theme: str, keys: list[str]) -> str:
    with staged_app(theme) as app:
        async with app.run_test(size=(120, 36)) as pilot:
            await play(pilot, keys)
            svg = app.export_screenshot(title="brain demo", simplify=True)
    # A picture in a README may not fetch fonts, so it names some that readers have.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    return svg.replace("Fira Code, monospace", "Fira Code, Menlo, Consolas, monospace")


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as empty:
        os.environ["XDG_CONFIG_HOME"] = empty
        for name, (theme, keys) in SHOTS.items():
            (FOLDER / f"{name}.svg").write_text(asyncio.run(take(theme, keys)), encoding="utf-8")


if __name__ == "__main__":
    main()
