// Two rollouts of one position, with different seeds, as one.
import { type Candidate, CubeAction, type CubeAnalysis, Grade } from "@rollwright/client";
import { type Figures, sameMove } from "../../elements/study/analyst";

/** Of two independent samples' means and standard errors, given how many trials each had. */
function weighing(earlier: number, later: number) {
  const [p, q] = [earlier / (earlier + later), later / (earlier + later)];
  const mean = (a: number, b: number) => p * a + q * b;
  return {
    mean,
    means: (a: number[], b: number[]) => a.map((value, index) => mean(value, b[index] ?? 0)),
    optional: (a?: number, b?: number) =>
      a === undefined || b === undefined ? undefined : mean(a, b),
    error: (a?: number, b?: number) =>
      a === undefined || b === undefined ? undefined : Math.hypot(p * a, q * b),
  };
}

function poolCandidate(a: Candidate, b: Candidate): Candidate {
  const { means, optional, error } = weighing(a.trials, b.trials);
  return {
    ...b,
    trials: a.trials + b.trials,
    equity: optional(a.equity, b.equity),
    cubelessEquity: optional(a.cubelessEquity, b.cubelessEquity),
    standardError: error(a.standardError, b.standardError),
    winProbabilities: means(a.winProbabilities, b.winProbabilities),
    gammonProbabilities: means(a.gammonProbabilities, b.gammonProbabilities),
    backgammonProbabilities: means(a.backgammonProbabilities, b.backgammonProbabilities),
  };
}

function properAction({
  noDouble,
  doubleTake,
  doublePass,
  doubleBeaver,
}: CubeAnalysis): CubeAction {
  // The figures are the deciding player's, and a pass is always the doubler's gain.
  const sign = Math.sign(doublePass);
  const [hold, take, pass] = [sign * noDouble, sign * doubleTake, sign * doublePass];
  const beaver = doubleBeaver === undefined ? Infinity : sign * doubleBeaver;
  const doubles = Math.min(take, pass, beaver) > hold;
  if (pass < take) return doubles ? CubeAction.DOUBLE_PASS : CubeAction.TOO_GOOD;
  if (beaver < take) return doubles ? CubeAction.DOUBLE_BEAVER : CubeAction.NO_DOUBLE_BEAVER;
  return doubles ? CubeAction.DOUBLE_TAKE : CubeAction.NO_DOUBLE;
}

function poolCube(
  a: CubeAnalysis,
  b: CubeAnalysis,
  weights: ReturnType<typeof weighing>,
): CubeAnalysis {
  const { mean, optional, error } = weights;
  const cube = {
    ...b,
    noDouble: mean(a.noDouble, b.noDouble),
    doubleTake: mean(a.doubleTake, b.doubleTake),
    doubleBeaver: optional(a.doubleBeaver, b.doubleBeaver),
    noDoubleStandardError: error(a.noDoubleStandardError, b.noDoubleStandardError),
    doubleTakeStandardError: error(a.doubleTakeStandardError, b.doubleTakeStandardError),
  };
  return { ...cube, properAction: properAction(cube) };
}

export function trialsOf(figures: Figures | undefined): number {
  return Math.max(0, ...(figures?.candidates ?? []).map(({ trials }) => trials));
}

/** Pooled moves have no grade: the server gives one only from trials that it can compare. */
export function pool(earlier: Figures | undefined, later: Figures, player: number): Figures {
  if (!earlier) return later;
  const pooled = later.candidates.map((b) => {
    const a = earlier.candidates.find((each) => sameMove(each, b));
    return a ? poolCandidate(a, b) : b;
  });
  const left = earlier.candidates.filter((a) => !pooled.some((b) => sameMove(a, b)));
  const worth = ({ equity, winProbabilities }: Candidate) =>
    equity ?? winProbabilities[player] ?? 0;
  const all = [...pooled, ...left].sort((a, b) => worth(b) - worth(a));
  const best = Math.max(...all.map(worth));
  return {
    candidates: all.map((each) => ({
      ...each,
      loss: best - worth(each),
      grade: Grade.UNSPECIFIED,
    })),
    cube:
      earlier.cube &&
      later.cube &&
      poolCube(earlier.cube, later.cube, weighing(trialsOf(earlier), trialsOf(later))),
  };
}
