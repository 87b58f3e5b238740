import { useState } from "preact/hooks";
import { asCurl, calls, type LoggedCall } from "../calls";
import { Copy } from "../screens/Copy";
import { server } from "../server";

export function Calls() {
  return (
    <div class="calls">
      <p class="muted">
        Every call that this page makes, newest first. It knows no rules of its own.
      </p>
      {calls.value.map((call) => (
        <Call key={call.id} call={call} />
      ))}
    </div>
  );
}

function Call({ call }: { call: LoggedCall }) {
  const [open, setOpen] = useState(false);
  const { method, status, milliseconds } = call;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{method}</code>
        <span class={status === "OK" ? "muted" : "refusal"}>
          {milliseconds === undefined ? "…" : `${status}, ${Math.round(milliseconds)} ms`}
        </span>
      </summary>
      {open && (
        <>
          <h2>POST {new URL(call.url).pathname}</h2>
          <pre>{pretty(call.request)}</pre>
          <Copy label="Copy as curl" text={asCurl(call, server.apiKey.value !== undefined)} />
          <h2>Response</h2>
          <pre>{pretty(call.response ?? null)}</pre>
        </>
      )}
    </details>
  );
}

/** Indented JSON, with each list of numbers on one line. */
function pretty(value: unknown): string {
  const numbers = /\[\n[-\d.e,\s]+\]/g;
  return JSON.stringify(value, null, 2).replace(numbers, (list) => list.replace(/\s/g, ""));
}
