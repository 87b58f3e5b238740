"""Keeps the callers of one name within their share of the workers' time.

Each name has one timetable for the whole fleet (the generic cell rate algorithm): a second of work
at a share of half a worker books two seconds of it. A job waits for its booking in its own engine,
and so never in the queue, in front of other callers' jobs.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable

from engine_service.jobs.contract import Failure, Share, Trouble
from engine_service.jobs.costs import retry_delay

BURST_SECONDS = 0.25
"""Time that a name left unused stays its own for this long, so that a few calls can go together."""

_AIM = 0.9
"""Of a share. Jobs are booked seconds before their cost is known, and the rest covers the error."""

_LEASE_SECONDS = 0.005
_ANY_WAIT_SECONDS = 1e9
_BOOKINGS_PER_SECOND = 100

Book = Callable[[str, float, float], Awaitable[float | Failure]]
"""Given a name, a span and the longest wait, says how soon the span would start, which may be up to
`BURST_SECONDS` ago, and books it if that is within the wait. A negative span is handed back."""


class Allowance:
    """One process's use of a share. It books a little ahead, to spare quick moves the trip."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._booking = asyncio.Lock()
        self._credit = 0.0
        self._credit_starts = 0.0
        self._timetable_ends = 0.0

    async def take(
        self, share: Share, workers: int, work: float, max_wait: float
    ) -> Failure | None:
        """Wait until `work` seconds of a worker are this name's to use."""
        rate = _AIM * share.fraction * workers
        lease = max(_LEASE_SECONDS, rate / _BOOKINGS_PER_SECOND)
        async with self._booking:
            if (owed := -self._credit) > lease:  # It is paid first, even if this job is refused.
                start = await self._book(share.name, owed / rate, _ANY_WAIT_SECONDS)
                if isinstance(start, Failure):
                    return start
                self._credit += owed
                self._timetable_ends = time.monotonic() + start + owed / rate
            if not work <= self._credit <= work + 2 * lease:
                amount = work + lease - self._credit
                # Under a flood, most calls are refused here, without the cost of asking Redis.
                if amount > 0 and (wait := self._timetable_ends - time.monotonic()) > max_wait:
                    return _used(share, wait)
                span = amount / rate
                start = await self._book(share.name, span, max_wait)
                if isinstance(start, Failure):
                    return start
                self._timetable_ends = time.monotonic() + start
                if start > max_wait:
                    return _used(share, start)
                self._credit += amount
                self._credit_starts = self._timetable_ends
                self._timetable_ends += span
            if (wait := self._credit_starts - time.monotonic()) > max_wait:
                return _used(share, wait)
            self._credit -= work
        if wait > 0:
            try:
                await asyncio.sleep(wait)
            except asyncio.CancelledError:
                self.correct(-work)
                raise
        return None

    def correct(self, seconds: float) -> None:
        """Work took this much longer than was taken for it. The next booking makes that up."""
        self._credit -= seconds


def _used(share: Share, wait: float) -> Failure:
    return Failure(
        Trouble.SHARE_USED,
        f"this API key may use {100 * share.fraction:g}% of the AI's time,"
        f" and has taken that for the next {wait:.2f} s",
        retry_after=retry_delay(wait),
        facts={"percent": f"{100 * share.fraction:g}", "seconds": f"{wait:.2f}"},
    )
