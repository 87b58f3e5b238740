"""Plays a game of each kind against the AI, and reads the reason of an illegal move.

python play.py [HOST:PORT]
"""

import random
import sys

from rollwright import (
    BackgammonOptions,
    Client,
    ErrorReason,
    Game,
    InvalidInputError,
    Phase,
    TandemOptions,
)


def play(client: Client, game: Game) -> None:
    """Player 0 moves at random, where your user would choose. The AI takes the other seats."""
    while game.phase != Phase.PHASE_OVER:
        if game.player == 0:
            move = random.choice(client.legal_moves(game.state).moves)
            game = client.apply_move(game.state, move).game
        else:
            game = client.choose_move(game.state, level=5, apply=True).game
    outcome = f"player {game.result.winner}" if game.result.HasField("winner") else "nobody"
    print(f"{game.WhichOneof('table')}: {outcome} wins after {game.turn} turns")


with Client(*sys.argv[1:2]) as client:
    play(client, client.new_game(backgammon=BackgammonOptions()).game)
    play(client, client.new_game(tandem=TandemOptions(players=3)).game)
    try:
        client.apply_move("4HPwATDgc/ABMA", "24/19 24/23", dice=(5, 1))
    except InvalidInputError as error:
        print(f"{ErrorReason.Name(error.reason)}: {error}")
