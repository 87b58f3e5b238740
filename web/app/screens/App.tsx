import { StalledCalls } from "../../elements/table/StalledCalls";
import icon from "../icon.svg";
import { catalogue, choose, choosing, current, linkTo, puzzle, refusal } from "../navigation";
import { server } from "../server";
import { Copy } from "./Copy";
import { Puzzles } from "./Puzzles";
import { Setup } from "./Setup";
import { Table } from "./Table";

export function App() {
  const game = current.value;
  const form = choosing.value;
  const playing = game && !form && !puzzle.value;
  return (
    <>
      <header>
        <h1>
          <img src={icon} alt="" width={28} height={28} />
          Rollwright
        </h1>
        {playing && (
          <Copy label="Copy link" text={new URL(linkTo(game.viewer), location.href).href} />
        )}
        {(game || puzzle.value) && (
          <button type="button" onClick={() => choose(form ? undefined : {})}>
            {form ? "Back to the game" : "New game"}
          </button>
        )}
      </header>
      {server.stalled.value.length > 0 ? <StalledCalls server={server} /> : <Refusal />}
      {catalogue.value && form && (
        <Setup catalogue={catalogue.value} last={game?.viewer.session} from={form.from} />
      )}
      {puzzle.value && <Puzzles address={puzzle.value} />}
      {playing && <Table key={game.key} viewer={game.viewer} />}
    </>
  );
}

function Refusal() {
  if (!refusal.value) return null;
  const dismiss = () => {
    refusal.value = "";
  };
  return (
    <div class="problem">
      <p role="alert">{refusal.value}</p>
      <button type="button" onClick={dismiss}>
        Close
      </button>
    </div>
  );
}
