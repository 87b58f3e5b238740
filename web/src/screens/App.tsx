import { effect, signal } from "@preact/signals";
import type { ListGamesResponse } from "@rollwright/client";
import { useEffect, useState } from "preact/hooks";
import icon from "../icon.svg";
import { readLink, writeLink } from "../play/link";
import { defaultLevel, type NewGame, type OpenGame, resumeGame, startGame } from "../play/opening";
import type { Seat } from "../play/seats";
import type { Session } from "../play/session";
import { call } from "../server/connection";
import { required, Task } from "../server/task";
import { Setup } from "./Setup";
import { Table } from "./Table";
import { Trouble } from "./Trouble";

const catalogue = signal<ListGamesResponse | undefined>(undefined);
const current = signal<(OpenGame & { key: number }) | undefined>(undefined);
const choosing = signal(false);
const refusal = signal("");

const opening = new Task((message) => {
  refusal.value = message;
  choosing.value = true;
});

function linkTo({ game, seats }: Session): string {
  return writeLink({ state: game.value.state, seats });
}

// The address resumes the game on show, so that a reload loses nothing.
effect(() => {
  if (!current.value || choosing.value) return;
  try {
    history.replaceState(null, "", linkTo(current.value.session));
  } catch {
    // Safari limits how often the address may change, which two fast AIs can exceed.
  }
});

function sitDown(game: OpenGame): void {
  current.value?.close();
  current.value = { ...game, key: (current.value?.key ?? 0) + 1 };
  choosing.value = false;
  refusal.value = "";
  scrollTo(0, 0);
}

function followLink(): void {
  const { hash } = location;
  opening.start(async (signal) => {
    catalogue.value ??= await call(({ engine }, o) => engine.listGames({}, o), signal);
    const { levels } = catalogue.value;
    const link = readLink(
      hash,
      levels.map(({ level }) => level),
    );
    if (link) sitDown(await resumeGame(link, defaultLevel(levels), signal));
    else choosing.value = true;
  });
}

function start(request: NewGame, seats: Seat[]): void {
  const level = defaultLevel(required(catalogue.value).levels);
  opening.start(async (signal) => {
    const game = await startGame(request, seats, level, signal);
    // The browser's Back then leads to the game that this one replaces.
    if (current.value) history.pushState(null, "");
    sitDown(game);
  });
}

export function App() {
  useEffect(() => {
    followLink();
    addEventListener("hashchange", followLink);
    return () => removeEventListener("hashchange", followLink);
  }, []);

  const game = current.value;
  const toggle = () => {
    opening.stop();
    choosing.value = !choosing.value;
    refusal.value = "";
  };
  return (
    <>
      <header>
        <h1>
          <img src={icon} alt="" width={28} height={28} />
          Rollwright
        </h1>
        {game && !choosing.value && <CopyLink session={game.session} />}
        {game && (
          <button type="button" onClick={toggle}>
            {choosing.value ? "Back to the game" : "New game"}
          </button>
        )}
      </header>
      <Trouble />
      {catalogue.value && choosing.value && (
        <Setup catalogue={catalogue.value} refusal={refusal.value} onStart={start} />
      )}
      {game && !choosing.value && (
        <Table key={game.key} session={game.session} coach={game.coach} />
      )}
    </>
  );
}

function CopyLink({ session }: { session: Session }) {
  const link = new URL(linkTo(session), location.href).href;
  const [copied, setCopied] = useState("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
      setCopied(link);
    } catch {
      // Only pages on HTTPS or localhost have a clipboard.
      prompt("This link resumes the game", link);
    }
  };
  return (
    <button type="button" title="A link that resumes this game" onClick={copy}>
      {copied === link ? "Copied" : "Copy link"}
    </button>
  );
}
