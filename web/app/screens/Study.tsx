import { useRef } from "preact/hooks";
import { openText, openUpload } from "../navigation";

export function Study() {
  const text = useRef<HTMLInputElement>(null);
  const files = useRef<HTMLInputElement>(null);
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    openText(text.current?.value ?? "");
  };
  // A one-line field would run the lines of a pasted diagram together.
  const paste = (event: ClipboardEvent) => {
    const pasted = event.clipboardData?.getData("text").trim();
    if (pasted) openText(pasted);
  };
  const open = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const [file] = input.files ?? [];
    if (file) openUpload(file);
    input.value = "";
  };
  return (
    <form class="study" onSubmit={submit}>
      <fieldset>
        <legend>Study</legend>
        <div class="line">
          <input
            ref={text}
            aria-label="Position to study"
            placeholder="Paste a position or a link"
            required
            spellcheck={false}
            onPaste={paste}
          />
          <button type="submit">Analyse</button>
        </div>
        <button type="button" onClick={() => files.current?.click()}>
          Open a match file
        </button>
        <input ref={files} type="file" hidden onChange={open} />
        <p class="muted">
          An XGID, a GNU Position ID, our own position text or a link to a game; a .mat, .txt or
          .sgf file. You can also paste or drop one anywhere on this page, at any time.
        </p>
      </fieldset>
      <fieldset>
        <legend>Practise</legend>
        <a href="#puzzle">Solve a puzzle</a>
      </fieldset>
    </form>
  );
}
