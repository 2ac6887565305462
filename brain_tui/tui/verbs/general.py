"""Help, the palette, switching brains, and leaving."""

from functools import partial

from rich.console import Group
from rich.text import Text

from brain_tui.brain import Brain
from brain_tui.tui.intents import Intent, OpenBrain, Perform, Say, Selection
from brain_tui.tui.screens.dialog import Viewer
from brain_tui.tui.screens.picker import Choice, Option, Picker
from brain_tui.tui.ui import Ui
from brain_tui.tui.views.formatting import Columns, pairs
from brain_tui.tui.views.proofs import MARKS
from brain_tui.tui.views.rows import NEW, SIGNS

_DAILY = ("review", "fix", "approve", "trash", "edit", "undo", "filter", "verify", "briefing", "news")
_FILTERS = (
    ("a b", "both words"),
    ('"a b"', "the phrase"),
    ("-a", "without it"),
    ("type:a,b", "either"),
    ("tag:db", "any field"),
    ("age:>30d", "compare"),
    ("is:trashed", "or is:any"),
)


async def show_help(ui: Ui, at: Selection) -> None:
    def section(title: str, rows: list[tuple[str, str]]) -> Group:
        return Group(Text(title, "heading"), pairs(((f"{keys:<5}", what) for keys, what in rows), "key"), "")

    actions = {action.name: action for group in ui.keys.groups.values() for action in group}
    groups = {"Every day": [actions[name] for name in _DAILY]}
    groups |= {title: [a for a in group if a.name not in _DAILY] for title, group in ui.keys.groups.items()}
    sections = {
        title: section(title, [(keys[0], a.title) for a in group if (keys := ui.keys.keys_of(a.name))])
        for title, group in groups.items()
    }
    sections["Filter"] = section("In the filter", list(_FILTERS))
    signs = [(glyph, name) for name, (glyph, _) in SIGNS.items()]
    signs += [(glyph, meaning) for glyph, _, meaning in MARKS.values()]
    sections["Signs"] = section("Signs", [*signs, (NEW, "new or changed"), ("⇅ ⧉", "a synced file; a copy")])
    columns = (
        ("Every day", "Review", "Curate", "Mark"),
        ("Find", "Filter", "Write", "Sessions"),
        ("App", "Move", "Signs"),
    )
    await ui.ask(
        Viewer("Keys", Columns(*(Group(*map(sections.__getitem__, names)) for names in columns), least=37))
    )


async def palette(ui: Ui, at: Selection) -> Intent:
    theme = ui.theme

    def choice(group: str, text: str, label: str, name: str, aside: str = "") -> Choice[tuple[str, str]]:
        preview = partial(setattr, ui, "theme", name if group == "Theme" else theme)
        return Choice(
            text,
            [Option("enter", label, (group, name))],
            Text(f"{group:<10}", "muted"),
            aside,
            on_cursor=preview,
        )

    choices = [
        choice(group, action.title, "do it", action.name, " ".join(ui.keys.keys_of(action.name)[:1]))
        for group, actions in sorted(ui.keys.groups.items(), key=lambda entry: entry[0] == "Move")
        for action in actions
        if action.name != "palette"
    ]
    choices += [choice("Theme", name, "keep it", name) for name in ui.looks]
    choices += [
        choice("Brain", name, "open it", name)
        for name in dict.fromkeys(["default", *ui.brain.config.destinations])
    ]

    def matching(typed: str) -> list[Choice[tuple[str, str]]]:
        words = typed.lower().split()
        found = [one for one in choices if all(word in f"{one.lead} {one.text}".lower() for word in words)]
        return sorted(found, key=lambda one: not one.text.lower().startswith(typed.lower()))

    chosen = await ui.ask(Picker("Palette", matching, search="An action, a theme or a brain"))
    group, name = chosen or ("", "")
    if group == "Theme":
        ui.preferences.theme = name
        ui.preferences.save()
        return Say(f"The theme is now {name}")
    ui.theme = theme
    if group == "Brain":
        ui.own_brain = ui.cleanup.enter_context(Brain.open(name, config=ui.brain.config, interface="tui"))
        return OpenBrain(ui.own_brain, f"Opened the brain {name}")
    return Perform(name) if name else None


async def demo(ui: Ui, at: Selection) -> Intent:
    from brain_tui.demo import last_visit, throwaway_brain

    if ui.brain is not ui.own_brain:
        return OpenBrain(ui.own_brain)
    brain = await ui.read(lambda: ui.cleanup.enter_context(throwaway_brain()))
    return OpenBrain(
        brain,
        f"This is a demo; nothing here is kept. {ui.keys['demo']} goes back to your own brain.",
        last_visit(brain),
    )
