import {
  type Candidate,
  fromJson,
  GameSchema,
  LegalMovesResponseSchema,
  MoveSchema,
  toJson,
} from "@rollwright/client";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Arrow, Json } from "../../elements/elements";
import { GAME_NAMES, GAMES } from "../../elements/games";
import { required } from "../../elements/required";
import { Button } from "../../elements/table/Button";
import { capitalise } from "../../elements/text";
import { describeJudged } from "../../elements/words/describe";
import { Menu } from "../form/Fields";
import { Form, type Values } from "../form/form";
import { Candidates } from "../panels/Candidates";
import { Puzzle } from "../study/puzzle";
import { say } from "../words";

const GAME_WORDS = GAME_NAMES.flatMap((name) => Object.keys(GAMES[name].variants(undefined)));

function arrowOf({ move }: Candidate, tone: Arrow["tone"]): Arrow {
  return { move: toJson(MoveSchema, required(move)) as Json, tone };
}

/** `#puzzle=SEED&game=backgammon&difficulty=2`. The board here is the pure view. */
export function Puzzles({ address }: { address: URLSearchParams }) {
  const puzzle = useMemo(() => new Puzzle(), []);
  const [values, setValues] = useState<Values>(Object.fromEntries(address));
  useEffect(
    () =>
      setValues((old) =>
        String(new URLSearchParams(old)) === String(address) ? old : Object.fromEntries(address),
      ),
    [address],
  );
  const form = new Form(values, (next) => setValues({ ...next, puzzle: "" }));
  const wanted = {
    game: form.text("game", GAME_WORDS[0]),
    difficulty: form.text("difficulty", "2"),
  };
  useEffect(() => {
    puzzle.pose({ ...wanted, seed: form.text("puzzle") });
    return () => puzzle.stop();
  }, [values]);

  const posed = puzzle.posed.value;
  useEffect(() => {
    if (posed)
      history.replaceState(
        null,
        "",
        `#${new URLSearchParams({ puzzle: String(posed.seed), ...wanted })}`,
      );
  }, [posed]);

  const panel = (
    <aside class="panels puzzle">
      <div class="panel">
        {posed ? (
          <Answer key={posed.seed} puzzle={puzzle} />
        ) : (
          <p class="empty">{puzzle.busy.value && "Looking for a puzzle…"}</p>
        )}
        <div class="footer">
          <Menu
            form={form}
            name="game"
            label="Game"
            items={GAME_WORDS.map((word) => [word, word.split("_").map(capitalise).join(" ")])}
          />
          <Menu
            form={form}
            name="difficulty"
            label="Difficulty"
            otherwise="2"
            items={[
              [1, "Easy"],
              [2, "Medium"],
              [3, "Hard"],
            ]}
          />
          <div class="line even">
            {posed && !puzzle.answer.value && (
              <Button label="Show the answer" onClick={() => puzzle.giveUp()} />
            )}
            <Button
              primary={Boolean(puzzle.answer.value)}
              label="Next puzzle"
              onClick={() => form.set("puzzle", "")}
            />
          </div>
        </div>
      </div>
    </aside>
  );
  if (!posed) return <main class="setup">{panel}</main>;

  const game = required(posed.game);
  const best = required(posed.candidates[0]);
  const shown = puzzle.answer.value?.judged;
  const other = shown && shown !== best ? [arrowOf(shown, "played")] : [];
  const open = !shown && !puzzle.busy.value;
  return (
    <main class="table">
      <rollwright-board
        // The answer is drawn on the position as it was posed.
        key={Boolean(shown)}
        game={toJson(GameSchema, game) as Json}
        moves={open ? (toJson(LegalMovesResponseSchema, posed.legal) as Json) : []}
        arrows={shown ? [...other, arrowOf(best, "best")] : []}
        viewpoint={game.player}
        onrollwright-move={({ detail }) => puzzle.judge(fromJson(MoveSchema, detail.move))}
      >
        {panel}
      </rollwright-board>
    </main>
  );
}

function Answer({ puzzle }: { puzzle: Puzzle }) {
  const { game, candidates } = required(puzzle.posed.value);
  const answer = puzzle.answer.value;
  if (!answer) return <p class="empty">One move is clearly best. Make it on the board.</p>;
  const { judged, played } = answer;
  const best = required(candidates[0]);
  const verdict = played ? (played === best ? "Right!" : "Not quite.") : "The answer";
  return (
    <div>
      <div class="prose" role="alert">
        <h2>{verdict}</h2>
        <p>{describeJudged(say, judged, best)}</p>
      </div>
      <Candidates
        game={required(game)}
        candidates={played && !candidates.includes(played) ? [...candidates, played] : candidates}
        chosen={judged}
        played={played?.move}
        onPick={(candidate) => {
          puzzle.answer.value = { ...answer, judged: candidate };
        }}
      />
    </div>
  );
}
