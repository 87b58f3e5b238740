// Plays whole games over JSON, as a frontend does: a person at random against the AI.
// k6 run -e URL=http://127.0.0.1:8080 --vus 50 --duration 1m deploy/k6/games.js
import { sleep } from "k6";
import http from "k6/http";
import { Counter } from "k6/metrics";

const {
  URL = "http://127.0.0.1:8080",
  API_KEY = "",
  LEVEL = "5",
  THINK_SECONDS = "1",
  MAX_P99_MS = "500",
} = __ENV;
const GAMES = [{ backgammon: {} }, { tandem: { players: 2 } }];
const finished = new Counter("games_finished");

export const options = {
  vus: 10,
  duration: "30s",
  thresholds: {
    http_req_failed: ["rate<0.01"],
    "http_req_duration{name:ApplyMove}": [`p(99)<${MAX_P99_MS}`],
    "http_req_duration{name:ChooseMove}": [`p(99)<${MAX_P99_MS}`],
  },
};

// Returns the response's message, or null after the wait that a refusal asks for.
function call(service, method, request) {
  const headers = { "content-type": "application/json" };
  if (API_KEY) headers.authorization = `Bearer ${API_KEY}`;
  const url = `${URL}/rollwright.v1.${service}/${method}`;
  const response = http.post(url, JSON.stringify(request), { headers, tags: { name: method } });
  if (response.status === 200) return response.json();
  sleep(Number(response.headers["Retry-After"] ?? 1));
  return null;
}

// Each virtual user has its own copy of these.
let table = null;
let played = 0;

// An iteration is one move.
export default function () {
  table = next(table) ?? table;
  if (table?.game.phase === "PHASE_OVER") {
    finished.add(1);
    played += 1;
    table = null;
  }
}

function next(table) {
  if (!table) {
    const game = GAMES[(__VU + played) % GAMES.length];
    return call("EngineService", "NewGame", { ...game, includeMoves: true });
  }
  const request = { state: table.game.state, includeMoves: true };
  if (table.game.player === 1) {
    return call("AiService", "ChooseMove", { ...request, level: Number(LEVEL), apply: true });
  }
  sleep(2 * Math.random() * Number(THINK_SECONDS));
  const { notation } = table.moves[Math.floor(Math.random() * table.moves.length)];
  return call("EngineService", "ApplyMove", { ...request, notation });
}
