"""The AI of each game."""

from importlib import import_module

from ai_worker.player import Player
from engine_service.games.catalogue import GAMES


def load_player(game: str) -> Player:
    """Load the `Player` class of `ai_worker.<game>.player`."""
    player: Player = import_module(f"ai_worker.{GAMES[game].name}.player").Player()
    return player


def load_players() -> dict[str, Player]:
    return {game: load_player(game) for game in GAMES}
