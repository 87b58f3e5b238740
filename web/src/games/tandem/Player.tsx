import type { Game } from "@rollwright/client";
import { Die } from "../../board/Die";
import type { PlayerProps } from "../view";
import { colourName, Peg } from "./pieces";
import { tableOf } from "./table";

export function Badge({ game, player }: PlayerProps) {
  const colours = tableOf(game).seats[player]?.colours ?? [];
  return (
    <svg
      class="badge"
      viewBox={`-14 -14 ${2 + 26 * colours.length} 28`}
      role="img"
      aria-label={colours.map(colourName).join(" and ")}
    >
      {colours.map((colour, index) => (
        <Peg key={colour} colour={colour} at={{ x: 26 * index, y: 0 }} />
      ))}
    </svg>
  );
}

export function Standing({ game, player }: PlayerProps) {
  const { seats, fences } = tableOf(game);
  const seat = seats[player];
  if (!seat || seat.resigned) return <p class="muted">resigned</p>;
  const own = fences.filter((fence) => seat.colours.includes(fence.colour));
  return (
    <p class="standing muted">
      <span>{seat.colours.map(colourName).join(", ")}</span>
      {seat.stranded ? (
        <b class="refusal">stranded</b>
      ) : (
        <span>{`${seat.frozen}/${own.length} frozen`}</span>
      )}
      <progress value={seat.progress} aria-label="Distance covered" />
    </p>
  );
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
