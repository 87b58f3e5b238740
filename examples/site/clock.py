"""The site's own time, which stands still while the site or Rollwright is down."""

import sqlite3
import time
from contextlib import closing, suppress

from rollwright import Client, RollwrightError

SCHEMA = """
CREATE TABLE IF NOT EXISTS clock (only INTEGER PRIMARY KEY, seen_ms INTEGER, lost_ms INTEGER);
"""
BEAT_SECONDS = 0.5
OUTAGE_MS = 2000


def now_ms(db: sqlite3.Connection) -> int:
    """Call it only when Rollwright has just answered: a long gap between calls is an outage."""
    query = """
        INSERT INTO clock VALUES (1, :now, 0) ON CONFLICT DO UPDATE SET
            lost_ms = lost_ms + iif(:now - seen_ms > :outage, :now - seen_ms, 0),
            seen_ms = max(seen_ms, :now)
        RETURNING seen_ms - lost_ms
    """
    with db:
        ((now,),) = db.execute(query, {"now": time.time_ns() // 1_000_000, "outage": OUTAGE_MS})
    return int(now)


def keep_time(database: str, engine: Client) -> None:
    """Runs in a thread, so that clocks go on while nobody looks."""
    with closing(sqlite3.connect(database, timeout=30)) as db:
        while True:
            with suppress(RollwrightError):
                engine.list_games()
                now_ms(db)
            time.sleep(BEAT_SECONDS)
