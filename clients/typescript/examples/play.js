// Plays a whole game of each kind against the AI.
// Usage: node play.js [http://127.0.0.1:8080], with ROLLWRIGHT_API_KEY set if the server wants one.
import { connect, ErrorReason, Phase, RollwrightError } from "@rollwright/client";

const { engine, ai } = connect(process.argv[2], { apiKey: process.env.ROLLWRIGHT_API_KEY });

for (const kind of /** @type {const} */ (["backgammon", "tandem"])) {
  let { game, moves } = await engine.newGame({
    options: { case: kind, value: {} },
    seed: 1n,
    includeMoves: true,
  });

  // One loop plays every game. Player 0 is you, and takes the first legal move.
  while (game && game.phase !== Phase.OVER) {
    const { state } = game;
    const move = moves[0];
    ({ game, moves } =
      game.player === 0 && move
        ? await engine.applyMove({
            state,
            choice: { case: "move", value: move },
            includeMoves: true,
          })
        : await ai.chooseMove({ state, level: 5, apply: true, includeMoves: true }));
  }

  const winner = game?.result?.winner;
  const outcome = winner === undefined ? "a draw" : `player ${winner} won`;
  console.log(`${kind}: ${outcome} after ${game?.turn} turns`);
}

// An illegal move is refused with a reason for your code and a message for your player.
try {
  await engine.applyMove({
    state: "4HPwATDgc/ABMA",
    dice: [5, 2],
    choice: { case: "notation", value: "24/19 13/11" },
  });
} catch (error) {
  if (!(error instanceof RollwrightError)) throw error;
  console.log(`Illegal move: ${ErrorReason[error.reason]}: ${error.message}`);
}
