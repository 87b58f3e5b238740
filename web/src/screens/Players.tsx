import type { BackgammonTable, Game, TandemTable } from "@rollwright/client";
import type { Session } from "../play/session";
import { colourName, Peg } from "../tandem/pieces";

/** Who plays which pieces, whose turn it is, and how they stand. */
export function Players({ session, game }: { session: Session; game: Game }) {
  const { table } = game;
  return (
    <ul class="players" aria-label="Players">
      {session.seats.map(({ name, level }, player) => (
        <li key={player} aria-current={!game.result && game.player === player}>
          <Badge game={game} player={player} />
          <div>
            <p class="name">
              <bdi>{name}</bdi>
              {level !== undefined && <small>level {level}</small>}
            </p>
            {table.case === "backgammon" && <Pips table={table.value} player={player} />}
            {table.case === "tandem" && <Progress table={table.value} player={player} />}
          </div>
          {table.case === "backgammon" && <Score table={table.value} player={player} />}
        </li>
      ))}
    </ul>
  );
}

/** A player's piece, small enough to stand beside a name. */
export function Badge({ game: { table }, player }: { game: Game; player: number }) {
  if (table.case !== "tandem") {
    return (
      <svg class="badge" viewBox="-14 -14 28 28" role="img" aria-label={player ? "dark" : "light"}>
        <g class={`checker side-${player}`}>
          <circle class="body" r={12} />
          <circle class="groove" r={7.5} />
        </g>
      </svg>
    );
  }
  const colours = table.value.seats[player]?.colours ?? [];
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

function Pips({ table, player }: { table: BackgammonTable; player: number }) {
  return (
    <p class="muted">
      {table.sides[player]?.pipCount} pips
      {table.crawfordGame && ", Crawford"}
    </p>
  );
}

function Score({ table, player }: { table: BackgammonTable; player: number }) {
  if (!table.options?.matchLength) return null;
  return (
    <p class="score" title="Match score">
      {table.scores[player]}
      <small>/{table.options.matchLength}</small>
    </p>
  );
}

function Progress({ table, player }: { table: TandemTable; player: number }) {
  const seat = table.seats[player];
  if (!seat || seat.resigned) return <p class="muted">resigned</p>;
  const fences = table.fences.filter((fence) => seat.colours.includes(fence.colour)).length;
  return (
    <p class="muted">
      {seat.stranded ? "stranded" : `${seat.frozen}/${fences} frozen`}
      <progress value={seat.progress} aria-label="Distance covered" />
    </p>
  );
}
