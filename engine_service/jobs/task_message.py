"""A task as kombu's Redis transport stores it, with Celery's protocol 2 inside.

Celery's own client blocks, and cannot admit a task and queue it in one step. So we write its
message ourselves, and nothing else knows how that looks.
"""

from typing import NamedTuple

from msgspec import Raw, json

from engine_service.jobs.wire import FORMAT, Lane, Task

TASK = "rollwright.answer"
QUEUE = f"jobs.v{FORMAT}"
LANE_SEPARATOR = ":"

STAMP_PATTERN = '"queued":(%d+)'
"""Finds, in Lua, when a message was queued."""

_GAP = b"\0"  # JSON never holds this byte.


class Message(NamedTuple):
    """The text on either side of the time at which it is queued, which Redis fills in."""

    before: bytes
    after: bytes

    def stamped(self, queued: int) -> bytes:
        return b"%b%d%b" % (self.before, queued, self.after)


def list_name(lane: Lane) -> str:
    """kombu's name for the list of one priority."""
    return QUEUE + (f"{LANE_SEPARATOR}{lane:d}" if lane else "")


def task_message(task: Task) -> Message:
    name = f"{task.ticket.sender}-{task.ticket.serial}"
    message = {
        "headers": {"queued": Raw(_GAP), "task": TASK, "id": name},
        "body": json.encode([[json.encode(task).decode()], {}, {}]).decode(),
        "content-type": "application/json",
        "content-encoding": "utf-8",
        "properties": {
            "delivery_tag": name,
            "delivery_info": {"exchange": "", "routing_key": QUEUE},
            "priority": task.ticket.lane,
        },
    }
    return Message(*json.encode(message).split(_GAP))
