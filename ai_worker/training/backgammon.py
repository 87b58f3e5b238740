"""Trains the three backgammon nets together, on the games that they play."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ai_worker.backgammon.evaluator import (
    CONTACT,
    NET_INPUTS,
    OUTCOMES,
    POINTS_WON,
    WEIGHTS,
    build_evaluator,
    stage_of,
)
from ai_worker.backgammon.inputs import ALL_INPUTS, write_quick, write_tactics
from ai_worker.nets.files import Arrays, load_nets, save_nets
from ai_worker.nets.net import Floats, aligned
from ai_worker.training.backgammon_games import SelfPlay
from ai_worker.training.course import Part
from ai_worker.training.learner import Learner, random_net
from ai_worker.training.replay import Replay
from engine_service.compiling.kernels import (
    kernel,
)
from engine_service.games.backgammon.bits import BOARD_SIZE, Board

__all__ = ["WEIGHTS", "Trainer"]

HIDDEN_LAYERS = {"contact": (384, 192, 64), "scout": (64, 32), "race": (128, 64)}

PEAK_RATE = 1.2e-3
TUNING_RATE = 3e-4
"""The peak when starting from trained weights."""
STEPS_PER_ROUND = 8
MAX_BATCH = 2048
CARRY = 0.4
REUSE = 7
"""How many times a target is learned from, on average."""


@kernel
def _write_inputs(boards: Board, tactics: bool, inputs: Floats) -> None:
    for index in range(len(boards)):
        write_quick(boards[index], inputs[index])
        if tactics:
            write_tactics(boards[index], inputs[index])


@kernel
def _mark_contact(boards: Board, contact: NDArray[np.bool_]) -> None:
    for index in range(len(boards)):
        contact[index] = stage_of(boards[index]) == CONTACT


class Trainer:
    def __init__(self, start: Path | None, random: np.random.Generator) -> None:
        self._nets = (
            load_nets(start, NET_INPUTS)
            if start
            else {
                name: random_net([NET_INPUTS[name], *hidden], OUTCOMES, random)
                for name, hidden in HIDDEN_LAYERS.items()
            }
        )
        self._tuning = np.array(start is not None)
        self._random = random
        self._evaluator = build_evaluator(self._nets)
        self._self_play = SelfPlay(self._evaluator, random)
        self._learners = {name: Learner(net) for name, net in self._nets.items()}
        self._contacts = Replay(600_000, BOARD_SIZE, OUTCOMES)
        self._races = Replay(120_000, BOARD_SIZE, OUTCOMES)
        self._inputs = aligned(MAX_BATCH, ALL_INPUTS)
        self._misses: list[list[float]] = []

    def parts(self) -> Mapping[str, Part]:
        replays = {"contacts": self._contacts, "races": self._races}
        return {**self._learners, **replays, "course": self}

    def state(self) -> Arrays:
        return {"tuning": self._tuning}

    def advance(self, progress: float) -> None:
        met = self._contacts.added
        # A young net changes fast: it takes small batches, and soon outgrows its old targets.
        batch = MAX_BATCH if self._tuning or met > 2_000_000 else 1024 if met > 500_000 else 512
        window = met if self._tuning else 20_000 + met // 6
        # A long carry spreads news of the results fast, but later on it only adds noise.
        carry = CARRY if self._tuning or met > 150_000 else 0.85
        self._play(batch * STEPS_PER_ROUND // REUSE, carry)
        if self._tuning and met < 100_000:
            # Too few games yet: learning from them would only undo what the weights know.
            return
        rate = (TUNING_RATE if self._tuning else PEAK_RATE) * min(1, (1.005 - progress) / 0.7)
        for step in range(STEPS_PER_ROUND):
            self._learn(self._contacts, batch, window, rate, "contact", "scout")
            if step % 2 and self._races.added:
                self._learn(self._races, batch // 2, window // 5, rate, "race")

    def _play(self, positions: int, carry: float) -> None:
        games = []
        while positions > 0:
            games.append(self._self_play.game(carry))
            positions -= len(games[-1][0])
        boards, targets, guesses = (np.concatenate(part) for part in zip(*games, strict=True))
        contact = np.zeros(len(boards), np.bool_)
        _mark_contact(boards, contact)
        self._contacts.add(boards[contact], targets[contact])
        self._races.add(boards[~contact], targets[~contact])
        misses = np.abs((guesses - targets) @ POINTS_WON)
        self._misses.append([misses @ contact, contact.sum(), misses @ ~contact, (~contact).sum()])

    def _learn(self, replay: Replay, batch: int, window: int, rate: float, *names: str) -> None:
        boards, targets = replay.sample(batch, window, self._random)
        _write_inputs(boards, replay is self._contacts, self._inputs)
        for name in names:
            self._learners[name].step(self._inputs[:batch], targets, rate)

    def save(self, path: Path) -> None:
        save_nets(path, self._nets)

    def report(self) -> str:
        contact, contacts, race, races = np.sum(self._misses, axis=0)
        self._misses.clear()
        return (
            f"{self._contacts.added + self._races.added:>11,} positions  "
            f"mean error in equity: contact {contact / max(contacts, 1):.4f}, "
            f"race {race / max(races, 1):.4f}"
        )
