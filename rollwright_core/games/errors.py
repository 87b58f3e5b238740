"""How the rules say no."""

from enum import StrEnum, auto


class Reason(StrEnum):
    """Why a call was refused. Each name is also in the API's `ErrorReason`, which explains it."""

    INVALID_REQUEST = auto()
    INVALID_OPTIONS = auto()
    INVALID_TOKEN = auto()
    UNKNOWN_TOKEN_KEY = auto()
    INVALID_POSITION = auto()
    IMPOSSIBLE_POSITION = auto()
    INVALID_DICE = auto()
    DICE_REQUIRED = auto()
    DICE_NOT_EXPECTED = auto()
    INVALID_MOVE = auto()
    AMBIGUOUS_MOVE = auto()
    WRONG_PLAYER = auto()
    WRONG_PHASE = auto()
    GAME_OVER = auto()
    MUST_MOVE = auto()
    WRONG_DISTANCE = auto()

    INVALID_TIME = auto()
    NO_CLOCK = auto()
    TIME_LEFT = auto()
    REPEATED_OFFER = auto()

    NO_CHECKER = auto()
    BLOCKED = auto()
    MUST_ENTER = auto()
    MUST_PLAY_BOTH_DICE = auto()
    MUST_PLAY_LARGER_DIE = auto()
    CANNOT_BEAR_OFF = auto()
    CANNOT_DOUBLE = auto()
    PINNED = auto()
    HEAD_RULE = auto()
    SIX_IN_A_ROW = auto()

    NO_PEG = auto()
    CROSSES_FENCE = auto()
    FROZEN_FENCE = auto()
    NO_ROOM = auto()

    INVALID_RECORD = auto()
    UNSUPPORTED_FORMAT = auto()
    TOO_LARGE = auto()

    UNAUTHENTICATED = auto()
    INTERNAL = auto()


class RuleError(ValueError):
    """Input that is malformed or against the rules, with a sentence that a player can read.

    `facts` are what the sentence says, for a frontend that words it in another language. The API
    drops the underscore from a name such as `from_`.
    """

    def __init__(self, reason: Reason, message: str, /, **facts: object) -> None:
        super().__init__(message)
        self.reason = reason
        self.facts = facts

    def __reduce__(self) -> tuple[object, ...]:
        return RuleError, (self.reason, str(self)), self.__dict__

    def at(self, place: str, /, **facts: object) -> "RuleError":
        """The same error, said to be at a place in a record or a list."""
        return RuleError(self.reason, f"{place}: {self}", **self.facts | facts)


def out_of_turn(player: int, to_act: int) -> RuleError:
    return RuleError(
        Reason.WRONG_PLAYER,
        f"it is player {to_act}'s turn, not player {player}'s",
        player=player,
        to_act=to_act,
    )


def quoted(text: str, limit: int = 40) -> str:
    """A user's text for a message: in quotes, cut short, with control characters escaped."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
