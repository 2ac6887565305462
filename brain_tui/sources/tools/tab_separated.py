"""TSV: a spreadsheet that is written with tabs. Reading one finds its separator, as for CSV."""

from functools import partial

from brain_tui.sources.tools import spreadsheet

recognises, read = spreadsheet.recognises, spreadsheet.read
render = partial(spreadsheet.render, separator="\t")
