// Two rollouts of one position are shown as one.
import { expect, test } from "@playwright/test";
import { CandidateSchema, CubeAction, CubeAnalysisSchema, create } from "@rollwright/client";
import { pool } from "../app/study/pooling";

function rolled(notation: string, equity: number, trials: number, standardError: number) {
  return create(CandidateSchema, { move: { notation }, equity, trials, standardError });
}

test("each move is weighed by its own trials", () => {
  const earlier = { candidates: [rolled("a", 0.5, 100, 0.03), rolled("b", 0.4, 300, 0.02)] };
  const later = { candidates: [rolled("b", 0.4, 300, 0.02), rolled("a", 0.1, 300, 0.01)] };
  const [b, a] = pool(earlier, later, 0).candidates;
  expect(b).toMatchObject({ move: { notation: "b" }, trials: 600, loss: 0 });
  expect(b?.standardError).toBeCloseTo(0.02 / Math.SQRT2, 9);
  expect([a?.trials, a?.equity, a?.loss]).toEqual([400, expect.closeTo(0.2), expect.closeTo(0.2)]);
});

for (const [decider, sign] of Object.entries({ doubler: 1, taker: -1 })) {
  test(`the proper cube action follows the pooled figures of the ${decider}`, () => {
    const run = (doubleTake: number, trials: number) => ({
      candidates: [rolled("any", 0, trials, 0)],
      cube: create(CubeAnalysisSchema, {
        noDouble: 0.7 * sign,
        doubleTake: doubleTake * sign,
        doublePass: sign,
      }),
    });
    const action = (trials: number) => pool(run(1.2, 100), run(0.6, trials), 0).cube?.properAction;
    expect([10, 100, 900].map(action)).toEqual([
      CubeAction.DOUBLE_PASS,
      CubeAction.DOUBLE_TAKE,
      CubeAction.NO_DOUBLE,
    ]);
  });
}
