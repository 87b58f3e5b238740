import { signal } from "@preact/signals";
import { required } from "../../elements/required";
import type { Task } from "../../elements/server/task";
import { type Analyst, MAX_NAMED } from "../../elements/study/analyst";
import type { Viewer } from "../../elements/study/viewer";
import { pool, trialsOf } from "./pooling";

const TRIALS = 648;
const FEWEST_TRIALS = 2;

/** The one rollout that runs. It goes on while other positions are shown. */
export const running = signal<{ analyst: Analyst; task: Task; goal: number } | undefined>(
  undefined,
);

/** Where a rollout with these trials will end, or did end. */
export function goalOf(trials: number): number {
  return TRIALS * Math.ceil(trials / TRIALS);
}

/** Rolls out the moves on show, and adds the trials to those that they have had. */
export function rollOut(viewer: Viewer): void {
  const { analyst } = viewer;
  const { server, game, rolledOut } = analyst;
  const candidates = analyst.figures.value?.candidates ?? [];
  const moves = candidates.slice(0, MAX_NAMED).map(({ move }) => required(move).notation);
  const goal = goalOf(trialsOf(rolledOut.value) + FEWEST_TRIALS);
  const task = viewer.task();
  stopRollout();
  running.value = { analyst, task, goal };
  task.start((signal) =>
    server
      .callAi(async ({ ai }, o) => {
        const earlier = rolledOut.value;
        const request = {
          state: game.state,
          moves,
          trials: Math.max(FEWEST_TRIALS, goal - trialsOf(earlier)),
        };
        for await (const reply of ai.rollout(request, { ...o, timeoutMs: 0 })) {
          signal.throwIfAborted();
          if (reply.trials > 0) rolledOut.value = pool(earlier, reply, game.player);
        }
      }, signal)
      .finally(() => {
        if (!signal.aborted) running.value = undefined;
      }),
  );
}

/** Leaves the figures so far on show. */
export function stopRollout(): void {
  running.value?.task.stop();
  running.value = undefined;
}
