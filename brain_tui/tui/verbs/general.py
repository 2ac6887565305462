"""Help, the palette, switching brains, and leaving."""

from functools import partial

from rich.console import Group
from rich.text import Text

from brain_tui.brain import Brain
from brain_tui.tui.actions import GROUPS
from brain_tui.tui.screens.home import Home
from brain_tui.tui.screens.picker import Choice, Offer, Picker
from brain_tui.tui.screens.simple import Page
from brain_tui.tui.views.charts import Columns
from brain_tui.tui.views.rows import MARKS
from brain_tui.tui.views.text import pairs

_FILTERS = (
    ("a b", "both words"),
    ('"a b"', "the phrase"),
    ("-a", "without it"),
    ("type:a,b", "either"),
    ("tag:db", "any field"),
    ("age:>30d", "compare"),
    ("is:trashed", "or is:any"),
)


def show_help(home: Home) -> None:
    def section(title: str, rows: list[tuple[str, str]]) -> Group:
        return Group(Text(title, "heading"), pairs(((f"{keys:<5}", what) for keys, what in rows), "key"), "")

    sections = {
        title: section(title, [(keys[0], a.title) for a in actions if (keys := home.keys.keys_of(a.name))])
        for title, actions in GROUPS.items()
    }
    sections["Filter"] = section("In the filter", list(_FILTERS))
    sections["Signs"] = section("In the table", [(glyph, name) for name, (glyph, _) in MARKS.items()])
    columns = (
        ("Review", "Curate", "Mark", "Sessions"),
        ("Find", "Filter", "Write"),
        ("App", "Move", "Signs"),
    )
    home.app.push_screen(
        Page("Keys", Columns(*(Group(*map(sections.__getitem__, names)) for names in columns), least=37))
    )


def palette(home: Home) -> None:
    app, theme = home.ui, home.ui.theme

    def wear(name: str) -> None:
        app.theme = name

    def keep_theme(name: str) -> None:
        app.preferences.theme = name
        app.preferences.save()
        home.say(f"The theme is now {name}", "success")

    def choice(group: str, text: str, offer: Offer, aside: str = "", look: str = theme) -> Choice:
        return Choice(text, [offer], Text(f"{group:<10}", "muted"), aside, on_cursor=partial(wear, look))

    choices = [
        choice(
            group,
            action.title,
            Offer("enter", "do it", partial(home.perform, action)),
            " ".join(home.keys.keys_of(action.name)[:1]),
        )
        for group, actions in sorted(GROUPS.items(), key=lambda entry: entry[0] == "Move")
        for action in actions
        if action.name != "palette"
    ]
    choices += [
        choice("Theme", name, Offer("enter", "keep it", partial(keep_theme, name)), look=name)
        for name in app.looks
    ]
    brains = dict.fromkeys(["default", *home.brain.config.destinations])
    choices += [
        choice("Brain", name, Offer("enter", "open it", partial(_switch, home, name))) for name in brains
    ]

    def matching(typed: str) -> list[Choice]:
        words = typed.lower().split()
        found = [one for one in choices if all(word in f"{one.lead} {one.text}".lower() for word in words)]
        return sorted(found, key=lambda one: not one.text.lower().startswith(typed.lower()))

    app.push_screen(
        Picker("Palette", matching, search="An action, a theme or a brain", cancelled=partial(wear, theme))
    )


def _switch(home: Home, name: str) -> None:
    home.own_brain = home.ui.cleanup.enter_context(
        Brain.open(name, config=home.brain.config, interface="tui")
    )
    home.open_brain(home.own_brain)
    home.say(f"Opened the brain {name}", "success")


def demo(home: Home) -> None:
    from brain_tui.demo import throwaway_brain

    if home.brain is not home.own_brain:
        home.open_brain(home.own_brain)
        return
    home.open_brain(home.ui.cleanup.enter_context(throwaway_brain()))
    home.say(f"This is a demo; nothing here is kept. {home.keys['demo']} goes back to your own brain.")


def leave(home: Home) -> None:
    home.app.exit()
