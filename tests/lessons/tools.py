"""A failure, and the lessons of a brain."""

TIMEOUT = "pytest --timeout=5", "pytest: error: unrecognized arguments: --timeout=5"
LINE = '`pytest --timeout` fails here with "unrecognized arguments: --timeout=5".'


def lessons(brain):
    return [item for item in brain.scan() if item.kind == "lesson"]


def fail(sessions, line=TIMEOUT[0], output=TIMEOUT[1], *, failed=True):
    return [one.run(line, output, failed=failed) for one in sessions]
