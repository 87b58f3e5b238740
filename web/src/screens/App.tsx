import icon from "../icon.svg";
import { Copy } from "./Button";
import { catalogue, choose, choosing, current, linkTo } from "./navigation";
import { Setup } from "./Setup";
import { Table } from "./Table";
import { Trouble } from "./Trouble";

export function App() {
  const game = current.value;
  const form = choosing.value;
  return (
    <>
      <header>
        <h1>
          <img src={icon} alt="" width={28} height={28} />
          Rollwright
        </h1>
        {game && !form && (
          <Copy label="Copy link" text={new URL(linkTo(game), location.href).href} />
        )}
        {game && (
          <button type="button" onClick={() => choose(form ? undefined : {})}>
            {form ? "Back to the game" : "New game"}
          </button>
        )}
      </header>
      <Trouble />
      {catalogue.value && form && (
        <Setup catalogue={catalogue.value} last={game?.session} from={form.from} />
      )}
      {game && !form && <Table key={game.key} session={game.session} viewer={game.viewer} />}
    </>
  );
}
