"""Editing a lesson's line, or its passage, before it is written."""

from brain_tui.model.review import ReviewItem
from brain_tui.tui.intents import Intent, Receipt, Selection
from brain_tui.tui.screens.form import Field, Form, Values
from brain_tui.tui.ui import Ui
from brain_tui.tui.views.formatting import short_path


async def edit(ui: Ui, at: Selection, item: ReviewItem) -> Intent:
    if not (item.lesson and item.lesson.draft):
        text = ui.brain.show(at.memory_id).content
        fields = [Field("text", "Text", text, multiline=True, row=item.places[0].row)]
    else:
        files = [short_path(str(path)) for path in ui.brain.lessons.files_for(item)]
        fields = [
            Field("text", "Line", item.lesson.draft, multiline=True),
            Field("file", "File", files[0] if len(files) == 1 else "", " and ".join(files)),
        ]

    def save(values: Values) -> Receipt:
        file = values.get("file", "").strip() or None
        return Receipt.of(ui.brain.resolve(item, "merge", values["text"], file=file))

    return await ui.ask(Form("Add a line" if fields[1:] else "Edit the passage", fields, save))
