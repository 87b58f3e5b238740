"""What servers and workers keep in Redis. Every key expires, and every time is by Redis's clock."""

from engine_service.jobs.contract import CarrierError
from engine_service.jobs.shares import BURST_SECONDS
from engine_service.jobs.task_message import STAMP_PATTERN, list_name
from engine_service.jobs.wire import FORMAT, Lane, Ticket

KEY_SECONDS = 120
"""A key outlives its last use by this long, which is longer than any job."""

HEARTBEAT_SECONDS = 0.5
PRESUMED_DEAD_SECONDS = 3


class RedisKeys:
    """The keys' names under one prefix."""

    def __init__(self, prefix: str) -> None:
        # kombu strips a prefix by its count of characters from a key in bytes.
        if not prefix.isascii():
            raise CarrierError("the key prefix must be ASCII")
        self.prefix = prefix
        self.script_keys = [
            f"{prefix}ledger.v{FORMAT}",
            f"{prefix}totals.v{FORMAT}",
            f"{prefix}workers.v{FORMAT}",
            f"{prefix}shares",
            f"{prefix}probe",
            *(self.queue(lane) for lane in Lane),
        ]

    def queue(self, lane: Lane) -> str:
        return self.prefix + list_name(lane)

    def replies(self, sender: str) -> str:
        return f"{self.prefix}replies.{sender}"


def ledger_entry(ticket: Ticket) -> str:
    return f"{ticket.lane:d}:{round(ticket.work * 1e6)}:{ticket.sender}:{ticket.serial}"


# The ledger holds each task from admission to reply, scored by when it expires, so the work of a
# server or worker that died is written off unaided. The totals are its sums by lane. Workers are
# scored by when they are presumed dead. Times and work are in microseconds.
_PRELUDE = f"""
local ledger, totals, workers, shares, probe = unpack(KEYS)
local function queue(lane) return KEYS[6 + lane] end
local time = redis.call('TIME')
local now = time[1] * 1e6 + time[2]

local function keep(...)
  for _, key in ipairs({{...}}) do redis.call('EXPIRE', key, {KEY_SECONDS}) end
end

local function book(entry, sign)
  local lane, work = string.match(entry, '^(%d+):(%d+):')
  redis.call('HINCRBY', totals, 'jobs' .. lane, sign)
  redis.call('HINCRBY', totals, 'work' .. lane, string.format('%d', sign * work))
  if redis.call('EXISTS', ledger) == 0 then redis.call('DEL', totals) end
  keep(ledger, totals)
end

local function release(entry)
  if redis.call('ZREM', ledger, entry) == 1 then book(entry, -1) end
end

local function ahead_of(last_lane)
  for _, entry in ipairs(redis.call('ZRANGEBYSCORE', ledger, 0, now, 'LIMIT', 0, 200)) do
    release(entry)
  end
  local jobs, work = 0, 0
  for lane = 0, last_lane do
    local sums = redis.call('HMGET', totals, 'jobs' .. lane, 'work' .. lane)
    jobs, work = jobs + (sums[1] or 0), work + (sums[2] or 0)
  end
  return jobs, work
end
"""

SUBMIT = f"""{_PRELUDE}
local alive = redis.call('ZCOUNT', workers, now, '+inf')
local admissions = {{}}
if alive == 0 then return admissions end
for at = 1, #ARGV, 6 do
  local entry, lane, life, max_wait, before, after = unpack(ARGV, at, at + 5)
  local jobs, work = ahead_of(tonumber(lane))
  local wait = jobs < alive and 0 or work / jobs * (jobs - alive + 1) / alive
  local stamp = 0
  if max_wait == '' or wait <= tonumber(max_wait) then
    stamp = now + #admissions
    redis.call('LPUSH', queue(lane), before .. string.format('%d', stamp) .. after)
    keep(queue(lane))
    redis.call('ZADD', ledger, now + life, entry)
    book(entry, 1)
  end
  admissions[#admissions + 1] = {{stamp, wait}}
end
return admissions
"""
"""Admits tasks and queues their messages, in one step. Gives each one's stamp, or 0 if it is
refused, and its expected wait; or nothing, if there are no workers."""

REPLY = f"""{_PRELUDE}
release(ARGV[1])
redis.call('RPUSH', KEYS[#KEYS], ARGV[2])
keep(KEYS[#KEYS])
return now
"""
"""Takes a task off the ledger, adds its result to the last key's list, and gives the time."""

DROP = f"""{_PRELUDE}
local dropped = {{}}
for at = 1, #ARGV, 3 do
  local entry, lane, message = unpack(ARGV, at, at + 2)
  dropped[#dropped + 1] = redis.call('LREM', queue(lane), 1, message)
  if dropped[#dropped] == 1 then release(entry) end
end
return dropped
"""
"""Takes back tasks that nobody waits for, and gives 0 for each that a worker has."""

WRITE_OFF = f"""{_PRELUDE}
for _, entry in ipairs(ARGV) do release(entry) end
"""
"""Takes lost tasks off the ledger."""

BOOK = f"""{_PRELUDE}
local name, span, max_wait = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local start = math.max(redis.call('ZSCORE', shares, name) or 0, now - {BURST_SECONDS}e6)
if start - now <= max_wait then
  redis.call('ZADD', shares, start + span, name)
  keep(shares)
end
return start - now
"""
"""Is `shares.Book`. Each name is scored by the end of its timetable."""

SURVEY = f"""{_PRELUDE}
-- A Redis that is full refuses only a script's first write, so this must come first.
local pushed, full = redis.pcall('LPUSH', probe, ''), 0
if type(pushed) == 'table' then
  if not string.find(pushed.err, 'OOM') then return pushed end
  full = 1
end
redis.call('DEL', probe)
local _, work = ahead_of({max(Lane):d})
local waiting, oldest = 0, {{}}
for lane = 0, {max(Lane):d} do
  waiting = waiting + redis.call('LLEN', queue(lane))
  local message = redis.call('LINDEX', queue(lane), -1)
  oldest[lane + 1] = message and tonumber(string.match(message, '{STAMP_PATTERN}')) or now
end
return {{now, redis.call('ZCOUNT', workers, now, '+inf'), waiting, work, oldest, full}}
"""
"""The fleet as it stands, when the first task of each lane was queued, and if Redis is full."""

HEARTBEAT = f"""{_PRELUDE}
local until_ = now + {PRESUMED_DEAD_SECONDS}e6
redis.call('ZREMRANGEBYSCORE', workers, 0, now)
redis.call('RPUSH', probe, '')
redis.call('DEL', probe)
for _, name in ipairs(ARGV) do redis.call('ZADD', workers, until_, name) end
keep(workers)
"""
"""Vouches for the named worker processes, provided that they could post a result."""

WITHDRAW = f"""{_PRELUDE}
for _, name in ipairs(ARGV) do redis.call('ZREM', workers, name) end
"""
"""Withdraws them."""
