import { useSay } from "../board/context";
import type { Server } from "../server/server";

/** Says why calls are stalled, and lets the player set them going again. */
export function StalledCalls({ server }: { server: Server }) {
  const say = useSay();
  const stalled = server.stalled.value;
  if (!stalled[0]) return null;
  const { problem, needsKey } = stalled[0];
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const key = new FormData(event.currentTarget as HTMLFormElement).get("key");
    if (needsKey) server.setApiKey(String(key).trim());
    else server.retryAll();
  };
  const close = () => {
    for (const call of stalled) call.giveUp?.();
  };
  return (
    <form class="problem" onSubmit={submit}>
      <p role="alert">
        <b>{say(needsKey ? "needsKey" : "stalled")}</b>{" "}
        {needsKey ? say(server.apiKey.value ? "wrongKey" : "askForKey") : problem.phrase(say, [])}
      </p>
      {needsKey && (
        <input
          name="key"
          type="password"
          aria-label={say("apiKey")}
          required
          pattern="\s*[!-~]+\s*"
          autocomplete="off"
        />
      )}
      <button type="submit" class="primary">
        {say(needsKey ? "useKey" : "retry")}
      </button>
      {stalled.every((call) => call.giveUp) && (
        <button type="button" onClick={close}>
          {say("close")}
        </button>
      )}
    </form>
  );
}
