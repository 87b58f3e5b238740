"""The environment: turns, rewards, seeds and the AI's seats."""

from operator import index
from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import OrderEnforcingWrapper

from rollwright_core.bounds import within
from rollwright_core.games.catalogue import GAMES, parts
from rollwright_core.games.errors import Reason, RuleError
from rollwright_core.games.protocol import Phase, Result
from rollwright_core.library.engine import Engine
from rollwright_core.library.game import new_game
from rollwright_core.pettingzoo.encoding import Encoding, NumberedMoves, Taken
from rollwright_core.questions import LEVELS

Observation = dict[str, NDArray[Any]]


class Environment(AECEnv[str, Observation, int]):
    """See `env`. `game` is the game as it stands, before any steps of an unfinished play."""

    action_spaces: dict[str, spaces.Space[Any]]
    observation_spaces: dict[str, spaces.Space[Any]]
    _taken: Taken
    _legal: list[int]

    metadata: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "name": "rollwright_v0",
        "render_modes": ["ansi"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        name: str,
        /,
        *,
        opponent: int | None = None,
        seat: int = 0,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        for field in options.keys() & {"seed", "dice_source", "clock"}:
            message = f"an environment takes no {field}: it rolls from reset's seed, with no clock"
            raise RuleError(Reason.INVALID_OPTIONS, message, field=field)
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise RuleError(Reason.INVALID_REQUEST, "render_mode is ansi", field="render_mode")
        self.game = new_game(name, **options)
        self.render_mode = render_mode
        self._options, self._random, self._engine = options, Random(), Engine()
        self._level = within("opponent", opponent, LEVELS, 0)
        seats = range(self.game.players)
        ours = [within("seat", seat, seats, 0)] if self._level else seats
        self._seats = {f"player_{each}": each for each in ours}
        self.possible_agents = list(self._seats)
        own = parts("encoding").get(name)
        self._encoding: Encoding = own() if own else NumberedMoves(GAMES[name], self.game.table)
        shape = self._encoding.observe(self.game.table, 0, ()).shape
        self.action_spaces = {
            agent: spaces.Discrete(self._encoding.actions) for agent in self._seats
        }
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, shape, np.float32),
                action_mask=spaces.Box(0, 1, (self._encoding.actions,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With no `seed`, the dice go on from the last one's."""
        if seed is not None:
            self._random.seed(index(seed))
        self.game = new_game(self.game.name, seed=self._random.getrandbits(63), **self._options)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._go_on()

    def observe(self, agent: str) -> Observation:
        mask = np.zeros(self._encoding.actions, np.int8)
        if agent == self.agent_selection:
            mask[self._legal] = 1
        seen = self._encoding.observe(self.game.table, self._seats[agent], self._taken)
        return {"observation": seen, "action_mask": mask}

    def step(self, action: int | None) -> None:
        """An action that the mask does not allow is a `RuleError`, and changes nothing."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)  # type: ignore[arg-type]
            return
        if action is None or action not in self._legal:
            message = f"action {action} is not legal: the mask allows {sorted(self._legal)}"
            raise RuleError(Reason.INVALID_MOVE, message, action=action)
        self._taken += (index(action),)
        if move := self._encoding.move(self.game.table, self._taken):
            self.game = self.game.play(move)
            self._go_on()
        else:
            self._legal = self._encoding.legal(self.game.table, self._taken)

    def render(self) -> str | None:
        return self.game.position if self.render_mode else None

    def close(self) -> None:
        pass

    def _go_on(self) -> None:
        """Play up to an agent's next decision, or to the end."""
        game = self.game
        while not game.over:
            if game.phase == Phase.GAME_OVER:
                game = game.play("next")
            elif game.player in self._seats.values():
                break
            else:
                seed = self._random.getrandbits(63)
                game = game.play(self._engine.choose(game, self._level, seed=seed).move)
        self.game = game
        self._taken = ()
        self._legal = [] if game.result else self._encoding.legal(game.table, ())
        if game.result:
            for agent, seat in self._seats.items():
                self.rewards[agent] = _reward(game.result, seat, game.players)
                self.terminations[agent] = True
            self._accumulate_rewards()
        else:
            self.agent_selection = f"player_{game.player}"


def env(name: str, /, **options: Any) -> AECEnv[str, Observation, int]:
    """A game with the options of `new_game`, whose agents are `player_0`, `player_1` and so on.

    Given `opponent`, a level, our AI takes every seat but `seat`. `render_mode` may be `ansi`.
    """
    return OrderEnforcingWrapper(Environment(name, **options))


def _reward(result: Result, seat: int, players: int) -> float:
    """The losers share the cost of the game's points, or of 1 for a match."""
    if result.winner is None:
        return 0.0
    won = 1 if result.match_winner is not None else result.points
    return float(won) if seat == result.winner else -won / (players - 1)
