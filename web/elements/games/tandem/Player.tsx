import type { Game } from "@rollwright/client";
import { useSay } from "../../board/context";
import { Die } from "../../board/Die";
import type { PlayerProps } from "../view";
import { Peg } from "./pieces";
import { tableOf } from "./table";
import { nameColour } from "./words";

export function Badge({ game, player }: PlayerProps) {
  const say = useSay();
  const colours = tableOf(game).seats[player]?.colours ?? [];
  return (
    <svg
      class="badge"
      viewBox={`-14 -14 ${2 + 26 * colours.length} 28`}
      role="img"
      aria-label={colours.map((colour) => nameColour(say, colour)).join(", ")}
    >
      {colours.map((colour, index) => (
        <Peg key={colour} colour={colour} at={{ x: 26 * index, y: 0 }} />
      ))}
    </svg>
  );
}

export function Standing({ game, player }: PlayerProps) {
  const say = useSay();
  const { seats, fences } = tableOf(game);
  const seat = seats[player];
  if (!seat || seat.resigned) return <p class="muted">{say(howLeft(game, player))}</p>;
  const own = fences.filter((fence) => seat.colours.includes(fence.colour));
  return (
    <p class="standing muted">
      <span>{seat.colours.map((colour) => nameColour(say, colour)).join(", ")}</span>
      {seat.stranded ? (
        <b class="refusal">{say("stranded")}</b>
      ) : (
        <span>{say("frozen", { count: seat.frozen, total: own.length })}</span>
      )}
      <progress value={seat.progress} aria-label={say("distance")} />
    </p>
  );
}

/** A seat says only that its player has gone. The clock tells why, unless it never had a reserve. */
function howLeft({ clock }: Game, player: number) {
  if (!clock || clock.remainingMs[player]) return "resigned";
  return clock.control?.reserveMs ? "outOfTime" : "left";
}

export function Roll({ game }: { game: Game }) {
  return (
    <svg class="lone-die" viewBox="-28 -28 56 56" aria-hidden="true">
      {game.dice.map((value) => (
        <Die key={game.turn} value={value} />
      ))}
    </svg>
  );
}
