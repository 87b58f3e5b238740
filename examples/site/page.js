// The page holds no game: it asks for the view once a second, so reconnecting is just asking again.
import "./elements.js";

const $ = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const items = (texts) => texts.map((textContent) => make("li", { textContent }));
const link = location.hash.slice(1);
const board = $("board");
const OFFLINE = "No connection to the site. Trying again.";
let view;

/** The reply, or `{ error, outage }`. An outage stays on show until the next reply comes. */
async function ask(path, body) {
  const reply = await fetch(path, body && { method: "POST", body: JSON.stringify(body) })
    .then(async (response) => ({ outage: response.status >= 500, body: await response.json() }))
    .catch(() => ({ outage: true, body: { error: OFFLINE } }));
  if (reply.outage || $("error").outage || body) {
    Object.assign($("error"), { textContent: reply.outage ? reply.body.error : "", outage: reply.outage });
  }
  return reply.body;
}

async function update(body) {
  const next = await ask(`links/${link}`, body);
  if (next.error) {
    if ($("error").outage) board.elapsedMs = view?.elapsedMs;
    if (body?.move) board.error = { message: next.error };
    else $("error").textContent = next.error;
    return;
  }
  if (next.step < view?.step) return;
  const changed = next.step !== view?.step || next.step === 0;
  view = next;
  board.elapsedMs = view.elapsedMs;
  if (changed) show();
}

const move = (notation) => update({ step: view.step, move: notation });

function describeYou({ game, you, names }) {
  if (you === null) return "You are watching.";
  const hues = { SOUTH: "red", WEST: "blue", NORTH: "yellow", EAST: "green" };
  const colours = game.tandem?.seats[you].colours.map((colour) => hues[colour.replace("COLOUR_", "")]);
  const pieces = colours ? `${colours.join(" and ")} fences` : `${you ? "dark" : "light"} checkers`;
  return `You are ${names[you]}, and play the ${pieces}.`;
}

function describeAlarm({ you, played, offered }) {
  const own = played.findLast(({ player }) => player === you);
  if (own?.kind === "MOVE_KIND_TIMEOUT") return "You ran out of time, and have lost.";
  return offered ? "You have offered to resign. Your clock still runs, and a move takes the offer back." : "";
}

function leavingButtons({ game, you, step }) {
  if (you === null || step === 0 || game.phase === "PHASE_OVER" || game.tandem?.seats[you].resigned) return [];
  const offers = game.backgammon && !game.result ? ["single", "gammon", "backgammon"] : [];
  const button = (textContent, question, notation) =>
    make("button", { textContent, onclick: () => confirm(question) && move(notation) });
  return [
    ...offers.map((size) => button(`Resign ${size}`, `Offer to resign this game as a ${size}?`, `resign ${size}`)),
    button("Forfeit", "Give up the whole match?", "forfeit"),
  ];
}

function show() {
  const { game, you, step, names, played, waitingForWords } = view;
  Object.assign(board, { game, names, moves: view.legal, lastMove: played.at(-1), hidden: step === 0 });
  board.setAttribute("viewpoint", you ?? 0);
  $("match").hidden = false;
  $("you").textContent = describeYou(view);
  $("alarm").textContent = describeAlarm(view);
  const absent = waitingForWords.map((player) => names[player]).join(", ");
  $("waiting").textContent = absent && `Waiting for the words of ${absent}.`;
  $("words").hidden = !waitingForWords.includes(you);
  $("leave").replaceChildren(...leavingButtons(view));
  $("after").hidden = game.phase !== "PHASE_OVER";
  const lines = played.map(({ player, dice = [], notation }) => `${names[player]}: ${dice.join("-")} ${notation}`);
  $("played").replaceChildren(...items(lines.reverse()));
  const { commitment, entropy } = game.diceProof;
  const words = entropy ? ` --entropy='${entropy.replaceAll("'", "'\\''")}'` : "";
  $("check").textContent = `rollwright check-dice match.txt --commitment ${commitment}${words}`;
}

function diagram({ game, played, best, reasons }) {
  const arrows = [{ move: played, tone: "played" }, { move: best, tone: "best" }];
  const position = make("rollwright-board", { game, arrows, names: view.names });
  position.setAttribute("viewpoint", game.player);
  const name = ({ notation }) => (notation === "roll" ? "no double" : notation);
  const textContent = `${view.names[game.player]} chose ${name(played)}, and ${name(best)} was best. ${reasons.join(" ")}`;
  const figure = make("figure");
  figure.append(position, make("figcaption", { textContent }));
  return figure;
}

function onSubmit(id, act) {
  $(id).onsubmit = (event) => {
    event.preventDefault();
    act(Object.fromEntries(new FormData(event.target)));
  };
}

onSubmit("create", async ({ kind, minutes }) => {
  const [game, size] = kind.split(" ");
  const links = await ask("matches", { game, size: Number(size), seconds: minutes * 60 });
  $("error").textContent = links.error ?? "";
  if (links.error) return;
  const rows = items(links.map((_, seat) => (seat < links.length - 1 ? `Player ${seat + 1}: ` : "Spectators: ")));
  for (const [seat, row] of rows.entries()) {
    const href = `${location.origin}/#${links[seat]}`;
    row.append(make("a", { href, textContent: href, target: "_blank" }));
  }
  $("links").replaceChildren(...rows);
});
onSubmit("words", update);
board.addEventListener("rollwright-move", ({ detail }) => move(detail.move.notation));
$("save").href = `links/${link}/match.txt`;
$("review").onclick = async () => {
  const { pr = [], blunders = [] } = await ask(`links/${link}/review`);
  const rate = (rating) => (rating === null ? "made no decision" : `PR ${rating.toFixed(1)}`);
  $("ratings").replaceChildren(...items(pr.map((rating, player) => `${view.names[player]}: ${rate(rating)}`)));
  $("blunders").replaceChildren(...blunders.map(diagram));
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
