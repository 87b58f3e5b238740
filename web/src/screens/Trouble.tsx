import { Code } from "@rollwright/client";
import { retryAll, setApiKey, stalled } from "../server/connection";

/** Says why calls are stalled, and lets the player set them going again. */
export function Trouble() {
  const error = stalled.value[0]?.error;
  if (!error) return null;
  const needsKey = error.code === Code.Unauthenticated;
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    const key = new FormData(event.currentTarget as HTMLFormElement).get("key");
    if (needsKey) setApiKey(String(key).trim());
    else retryAll();
  };
  return (
    <form class="trouble" onSubmit={submit}>
      <p role="alert">
        <b>
          {needsKey
            ? "This server needs an API key."
            : "That did not get through, and nothing is lost."}
        </b>{" "}
        {error.message}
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
    </form>
  );
}
