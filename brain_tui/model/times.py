"""Times are held in UTC and shown in local time."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime

from brain_tui.model.errors import InvalidInput

Clock = Callable[[], datetime]

_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})")
_ZONES = {"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
"""The time zones that a mail header may name, in hours from UTC."""
_AGE_UNITS = ((365 * 86400, "y"), (30 * 86400, "mo"), (7 * 86400, "w"), (86400, "d"), (3600, "h"), (60, "m"))


def utc_now() -> datetime:
    return datetime.now(UTC)


def parse_time(value: object, name: str = "date") -> datetime:
    """Read a time in any unambiguous spelling. One with no offset is UTC."""
    try:
        moment = _read(value)
        moment = moment.replace(tzinfo=UTC) if moment.tzinfo is None else moment.astimezone(UTC)
    except InvalidInput as error:
        raise InvalidInput(f"{name} {error}") from None
    except (ValueError, KeyError, OverflowError, OSError, TypeError):
        raise InvalidInput(f"{name} {str(value)[:40]!r} is not a date; write it as 2031-02-03.") from None
    if not 1970 <= moment.year <= 9000:
        raise InvalidInput(f"{name} {str(value)[:40]!r} is outside the years 1970 to 9000.")
    return moment


def _read(value: object) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    text = str(value).strip()
    if re.fullmatch(r"\d{9,}(\.\d+)?", text):
        seconds = float(text)
        return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _read_spelled(text)


def _read_spelled(text: str) -> datetime:
    from dateutil.parser import parse

    # dateutil would take "GMT+2" for two hours behind.
    found, text = _YEAR_LAST.match(text), re.sub("(?:GMT|UTC)(?=[+-])", "", text)
    # What the text leaves out comes from `default`, so two readings differ unless it names a whole day.
    one, other = (
        parse(text, default=default, dayfirst=bool(found), tzinfos=_zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if one != other or not re.search(r"\d{4}|[A-Za-z]{3}", text):
        raise ValueError(text)
    if found and found[2] != "." and one.day != one.month and one.day <= 12:
        raise InvalidInput(f"{text!r} could be day or month first; write it as 2031-02-03.")
    return one


def in_one_order(dates: Sequence[str]) -> list[str]:
    """Dates of one table, with the year first if any of them shows whether the day or the month leads."""
    found = [_YEAR_LAST.match(text.strip()) for text in dates]
    numbers = [(int(one[1]), int(one[3])) for one in found if one]
    is_day_first, is_month_first = (any(pair[at] > 12 >= pair[1 - at] for pair in numbers) for at in (0, 1))
    if is_day_first == is_month_first:
        return list(dates)
    day, month = (1, 3) if is_day_first else (3, 1)
    return [
        f"{one[4]}-{one[month]:0>2}-{one[day]:0>2}{one.string[one.end() :]}" if one else text
        for text, one in zip(dates, found, strict=True)
    ]


def _zone(name: str | None, offset: int | None) -> int:
    return _ZONES[name] * 3600 if name and offset is None else offset or 0


def iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")


def local(moment: datetime) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M")


def age(moment: datetime, now: datetime) -> str:
    """The time since a moment in a few characters: now, 5m, 3h, 2d, 3w, 2mo, 1y."""
    seconds = (now - moment).total_seconds()
    return next((f"{int(seconds // size)}{unit}" for size, unit in _AGE_UNITS if seconds >= size), "now")


def ago(moment: datetime, now: datetime) -> str:
    short = age(moment, now)
    return "just now" if short == "now" else f"{short} ago"
