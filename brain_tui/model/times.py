"""Times are held in UTC and shown in local time."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime

from brain_tui.model.errors import InvalidInput

Clock = Callable[[], datetime]

_SPELLED_DAYS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d-%b-%Y")
_SPELLED_HOURS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(.*)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})(.*)")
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
    except (ValueError, OverflowError, OSError, TypeError):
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
    if found := _YEAR_LAST.fullmatch(text):
        first, second = int(found[1]), int(found[3])
        if first != second and max(first, second) <= 12 and found[2] != ".":
            raise InvalidInput(f"{text!r} could be day or month first; write it as 2031-02-03.")
        day, month = (second, first) if second > 12 else (first, second)
        return _with_hour(date(int(found[4]), month, day), found[5])
    if found := _YEAR_FIRST.fullmatch(text):
        return _with_hour(date(int(found[1]), int(found[2]), int(found[3])), found[4])
    plain = " ".join(re.sub(r"(?<=\d)(st|nd|rd|th)\b|,", " ", text).split())
    for pattern in (day + hour for day in _SPELLED_DAYS for hour in _SPELLED_HOURS):
        try:
            return datetime.strptime(plain, pattern)
        except ValueError:
            continue
    from email.utils import parsedate_to_datetime  # Slow to import and seldom needed.

    return parsedate_to_datetime(text)


def _with_hour(day: date, rest: str) -> datetime:
    hour = re.sub(r"\s*(UTC|GMT)$", "", rest.upper().strip("T, "))
    if hour.endswith("M"):
        pattern = "%I:%M:%S%p" if hour.count(":") == 2 else "%I:%M%p"
        return datetime.combine(day, datetime.strptime(hour.replace(" ", ""), pattern).time())
    hour = re.sub(r"^(\d):", r"0\1:", hour).replace(" ", "")
    return datetime.fromisoformat(f"{day}T{hour or '00:00'}")


def iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")


def local(moment: datetime) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M")


def age(moment: datetime, now: datetime) -> str:
    """A few characters: now, 5m, 3h, 2d, 3w, 2mo, 1y."""
    seconds = (now - moment).total_seconds()
    return next((f"{int(seconds // size)}{unit}" for size, unit in _AGE_UNITS if seconds >= size), "now")


def ago(moment: datetime, now: datetime) -> str:
    short = age(moment, now)
    return "just now" if short == "now" else f"{short} ago"
