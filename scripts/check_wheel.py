"""Installs the project in a clean environment outside the checkout, and opens the demo in every theme.

Usage: python -m scripts.check_wheel [REQUIREMENT]   (default: a wheel built from this checkout)
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from benchmarks.terminal import Terminal

CHECKOUT = Path(__file__).parent.parent


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        venv.create(folder / "env", with_pip=True)
        pip = [str(folder / "env/bin/python"), "-m", "pip", "-q"]
        if not (wanted := sys.argv[1:]):
            subprocess.run([*pip, "wheel", "--no-deps", "-w", temporary, str(CHECKOUT)], check=True)
            wanted = [str(wheel) for wheel in folder.glob("*.whl")]
        subprocess.run([*pip, "install", *wanted], check=True)
        os.chdir(folder)
        os.environ.update(HOME=temporary, XDG_CONFIG_HOME=temporary, BRAIN_CONFIG=str(folder / "config.toml"))
        for theme in sorted((CHECKOUT / "themes").glob("*.toml")):
            (folder / "config.toml").write_text(f'[ui]\ntheme = "{theme.stem}"\n')
            with Terminal([str(folder / "env/bin/brain"), "demo"]) as terminal:
                terminal.shows("findings")
                if b"ui.theme" in terminal.seen:
                    sys.exit(f"The theme {theme.stem} is missing from the wheel.")
        subprocess.run([folder / "env/bin/brain-tui", "--version"], check=True)
        print("The installed demo opens in every theme.")


if __name__ == "__main__":
    main()
