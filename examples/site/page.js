// The page holds no game: it asks for the view once a second, so reconnecting is just asking again.
const $ = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const items = (texts) => texts.map((textContent) => make("li", { textContent }));
const name = (player) => `Player ${player + 1}`;
const link = location.hash.slice(1);
const OFFLINE = "No connection. Trying again.";
let view;

async function ask(path, body) {
  const reply = await fetch(path, body && { method: "POST", body: JSON.stringify(body) })
    .then((response) => response.json())
    .catch(() => ({ error: OFFLINE }));
  if (reply.error || body || $("error").textContent === OFFLINE) {
    $("error").textContent = reply.error ?? "";
  }
  return reply.error ? undefined : reply;
}

async function update(body) {
  const next = await ask(`links/${link}`, body);
  if (!next || next.step < view?.step) return;
  const changed = next.step !== view?.step || next.step === 0;
  if (next.step > view?.step) $("error").textContent = "";
  view = next;
  showClocks();
  if (changed) show();
}

const move = (notation) => update({ step: view.step, move: notation });

function status({ game, you, step }) {
  if (step === 0) return "Waiting for everyone's words";
  if (game.result) {
    const ending = game.result.ending.replace("ENDING_", "").replace("_", " ").toLowerCase();
    return `${game.result.winner === undefined ? "A draw" : `${name(game.result.winner)} wins`} (${ending})`;
  }
  const who = game.player === you ? "You" : name(game.player);
  if (game.phase === "PHASE_RESPOND") return `${who} to answer: ${view.played.at(-1)[2]}`;
  return `${who} to ${game.dice.length ? `play ${game.dice.join("-")}` : "roll"}`;
}

function showClocks() {
  const { clock, backgammon, tandem } = view.game;
  const lines = clock.remainingMs.map((left, player) => {
    const runs = player === clock.running && view.step > 0;
    const used = runs ? Math.max(view.elapsedMs - clock.delayLeftMs, 0) : 0;
    const seconds = Math.ceil(Math.max(left - used, 0) / 1000);
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    const colours = tandem?.seats[player].colours.join(", ").replaceAll("COLOUR_", "").toLowerCase();
    const about = colours ?? `${backgammon.scores[player]} of ${backgammon.options.matchLength}`;
    return `${name(player)}${player === view.you ? " (you)" : ""}, ${about}: ${time}${runs ? " ◀" : ""}`;
  });
  $("clocks").replaceChildren(...items(lines));
}

function show() {
  const { game, you, step } = view;
  const over = game.phase === "PHASE_OVER";
  const legal = game.phase === "PHASE_GAME_OVER" && you !== null ? ["next"] : view.legal;
  $("match").hidden = false;
  $("board").src = `data:image/svg+xml,${encodeURIComponent(view.board)}`;
  $("status").textContent = status(view);
  $("words").hidden = !view.waitingForWords.includes(you);
  $("typed").hidden = you === null || step === 0 || over;
  $("after").hidden = !over;
  $("legal").replaceChildren(
    ...legal.map((textContent) => make("button", { textContent, onclick: () => move(textContent) })),
  );
  const played = view.played.map(([player, dice, text]) => `${name(player)}: ${dice.join("-")} ${text}`);
  $("played").replaceChildren(...items(played.reverse()));
  $("proof").textContent = Object.entries(game.diceProof)
    .filter(([, value]) => value)
    .map(([key, value]) => `Dice ${key}: ${value}`)
    .join("\n");
}

function onSubmit(id, act) {
  $(id).onsubmit = (event) => {
    event.preventDefault();
    act(Object.fromEntries(new FormData(event.target)));
  };
}

onSubmit("create", async ({ kind, minutes }) => {
  const [game, size] = kind.split(" ");
  const links = (await ask("matches", { game, size: Number(size), seconds: minutes * 60 })) ?? [];
  const rows = items(links.map((_, seat) => (seat < links.length - 1 ? `${name(seat)}: ` : "Spectators: ")));
  for (const [seat, row] of rows.entries()) {
    const href = `${location.origin}/#${links[seat]}`;
    row.append(make("a", { href, textContent: href, target: "_blank" }));
  }
  $("links").replaceChildren(...rows);
});
onSubmit("words", update);
onSubmit("typed", (form) => move(form.move).then(() => $("typed").reset()));
$("forfeit").onclick = () => confirm("Give up the whole match?") && move("forfeit");
$("save").href = `links/${link}/match.txt`;
$("review").onclick = async () => {
  const { pr = [], blunders = [] } = (await ask(`links/${link}/review`)) ?? {};
  $("verdicts").replaceChildren(
    ...items(pr.map((rating, player) => `${name(player)}: PR ${rating.toFixed(1)}`)),
    ...items(blunders.map(([player, played, best]) => `${name(player)} played ${played}, not ${best}`)),
  );
};
onhashchange = () => location.reload();

if (link) {
  // Words that nobody can guess are what keep the site from choosing the dice.
  $("words").elements.words.value = crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
  for (;;) {
    await update();
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}
$("create").hidden = false;
