"""Pure functions from records to Rich renderables. Styles are named in `themes.py`."""
