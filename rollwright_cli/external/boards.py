"""A FIBS board as GNU Backgammon and the bots mean it, made into one that the server reads."""

from rollwright_core.games.backgammon.options import MAX_MATCH_LENGTH

# Places among a board's fields.
_NAME, _LENGTH, _SCORES, _TURN, _DICE = 1, 3, slice(4, 6), 32, slice(33, 37)
_MAY_DOUBLE, _DOUBLED, _COLOUR, _AFTER_CRAWFORD, _FIELDS = slice(38, 40), 40, 41, slice(51, 53), 53
_UNLIMITED = 9999


class Board:
    """One that is not whole is left as it is, for the server to say what is wrong."""

    def __init__(self, text: str) -> None:
        self._fields = fields = text.split(":")
        self._whole = len(fields) == _FIELDS and all(
            number.isdecimal() and len(number) < 6 for number in fields[_LENGTH : _SCORES.stop]
        )
        if self._whole:
            self._shorten()

    def __str__(self) -> str:
        return ":".join(self._fields)

    def before_the_roll(self) -> None:
        if self._whole:
            self._fields[_DICE], self._fields[_DOUBLED] = ["0"] * 4, "0"

    def is_beaver(self) -> bool:
        """A double is waiting, and the player who is not on roll holds the cube."""
        fields = self._fields
        if not self._whole or fields[_DOUBLED] != "1":
            return False
        return fields[_MAY_DOUBLE] == (
            ["0", "1"] if fields[_TURN] == fields[_COLOUR] else ["1", "0"]
        )

    def as_gnubg_sends_it(self) -> None:
        """Unlike FIBS, it gives the second player's score first, unless a double is waiting."""
        fields = self._fields
        if self._whole and fields[_NAME] != "You" and fields[_DOUBLED] == "0":
            fields[_SCORES] = fields[_SCORES][::-1]

    def find_double(self, crawford_rule: bool) -> None:
        """FIBS shows a waiting double as a cube that neither side may turn."""
        fields = self._fields
        if not self._whole or fields[_MAY_DOUBLE] != ["0", "0"] or set(fields[_DICE]) != {"0"}:
            return
        one_away = [away == 1 for away in self._away()]
        crawford_game = crawford_rule and any(one_away) and set(fields[_AFTER_CRAWFORD]) == {"0"}
        if not (crawford_game or one_away[fields[_TURN] != fields[_COLOUR]]):
            fields[_DOUBLED] = "1"

    def _away(self) -> list[int]:
        return [int(self._fields[_LENGTH]) - int(score) for score in self._fields[_SCORES]]

    def _shorten(self) -> None:
        """Only the points to go matter, and so many more than our longest match hardly do."""
        if MAX_MATCH_LENGTH < int(self._fields[_LENGTH]) != _UNLIMITED:
            scores = [str(max(MAX_MATCH_LENGTH - away, 0)) for away in self._away()]
            self._fields[_LENGTH], self._fields[_SCORES] = str(MAX_MATCH_LENGTH), scores
