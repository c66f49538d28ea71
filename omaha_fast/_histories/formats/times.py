"""Dates and zones, as the text formats write them."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from ..ledger import Unreadable
from .values import in_utc

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d?)(?::(?P<second>\d\d?))?"
YEAR_FIRST = rf"(?P<year>\d{{4}})[/-](?P<month>\d\d?)[/-](?P<day>\d\d?)[ -]+{CLOCK}"
ZONE = r"(?: \(?(?P<zone>[\w+:-]+))?"
TIME_FIELDS = itemgetter("year", "month", "day", "hour", "minute", "second", "zone")
OFFSET = re.compile(r"(?:UTC|GMT)?([+-])([01]?\d):?([0-5]\d)?")

# Only names with one meaning: CST and IST have several. The signs of Etc zones are reversed.
ZONES = {
    **dict.fromkeys(["UTC", "GMT", "WET"], "UTC"),
    **dict.fromkeys(["CET", "WEST", "BST"], "Etc/GMT-1"),
    **dict.fromkeys(["CEST", "EET"], "Etc/GMT-2"),
    "EEST": "Etc/GMT-3",
    "MSK": "Europe/Moscow",
    "JST": "Asia/Tokyo",
    "BRT": "Etc/GMT+3",
    "EDT": "Etc/GMT+4",
    "EST": "Etc/GMT+5",
    "CDT": "Etc/GMT+5",
    "MDT": "Etc/GMT+6",
    "MST": "Etc/GMT+7",
    "PDT": "Etc/GMT+7",
    "PST": "Etc/GMT+8",
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
}


def read_times(
    fields: Mapping[str, Any], zones: Mapping[str, str]
) -> tuple[datetime | None, datetime | None]:
    """A header's time as it is written, and in UTC. A second time in ET fixes its zone."""
    year, month, day, hour, minute, second, zone = TIME_FIELDS(fields)
    if year is None:
        return None, None
    try:
        start, past_the_hour = _hour(year, month, day, hour), _past_the_hour(minute, second)
        time = start + past_the_hour
        if eastern := fields.get("eastern"):
            *eastern_hour, minute, second = eastern.replace("/", " ").replace(":", " ").split()
            if utc := by_zone(_hour(*eastern_hour), ZONES["ET"]):  # unless that hour came twice
                return time, utc + _past_the_hour(minute, second)
    except ValueError:
        raise Unreadable("the date is not understood") from None
    utc = by_zone(start, zones.get(zone, zone)) if zone else None
    return time, utc and utc + past_the_hour


@cache
def _past_the_hour(minute: str, second: str | None) -> timedelta:
    return datetime.min.replace(minute=int(minute), second=int(second or 0)) - datetime.min


@lru_cache(maxsize=256)
def _hour(year: str, month: str, day: str, hour: str) -> datetime:
    number = int(month) if month.isdigit() else MONTHS.index(month[:3]) + 1
    return datetime(int(year), number, int(day), int(hour))


@lru_cache(maxsize=256)
def by_zone(time: datetime, zone: str) -> datetime | None:
    """A local time in UTC, if the zone is an offset or a place."""
    if offset := OFFSET.fullmatch(zone):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return time - ahead if offset[1] == "+" else time + ahead
    return in_utc(time, zone) if zone == "UTC" or "/" in zone else None
