import { Code } from "@rollwright/client";
import { apiKey, retryAll, setApiKey, stalled } from "../server/connection";
import { describeFailure } from "../server/wording";
import { refusal } from "./navigation";

/** Says why calls are stalled, and lets the player set them going again. */
export function Trouble() {
  const error = stalled.value[0]?.error;
  if (!error) return <Refusal />;
  const needsKey = error.code === Code.Unauthenticated;
  const advice = apiKey.value ? "That one was not accepted." : "Ask whoever runs it for one.";
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const key = new FormData(event.currentTarget as HTMLFormElement).get("key");
    if (needsKey) setApiKey(String(key).trim());
    else retryAll();
  };
  const close = () => {
    for (const call of stalled.value) call.giveUp?.();
  };
  return (
    <form class="trouble" onSubmit={submit}>
      <p role="alert">
        <b>
          {needsKey
            ? "This server needs an API key."
            : "That did not get through, and nothing is lost."}
        </b>{" "}
        {needsKey ? advice : describeFailure(error)}
      </p>
      {needsKey && (
        <input
          name="key"
          type="password"
          aria-label="API key"
          required
          pattern="\s*[!-~]+\s*"
          autocomplete="off"
        />
      )}
      <button type="submit" class="primary">
        {needsKey ? "Use key" : "Retry"}
      </button>
      {stalled.value.every((call) => call.giveUp) && (
        <button type="button" onClick={close}>
          Close
        </button>
      )}
    </form>
  );
}

function Refusal() {
  if (!refusal.value) return null;
  const dismiss = () => {
    refusal.value = "";
  };
  return (
    <div class="trouble">
      <p role="alert">{refusal.value}</p>
      <button type="button" onClick={dismiss}>
        Close
      </button>
    </div>
  );
}
