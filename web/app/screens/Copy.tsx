import { useState } from "preact/hooks";

export function Copy({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      // Only pages on HTTPS or localhost have a clipboard.
      prompt(label, text);
    }
  };
  return (
    <button type="button" onClick={copy}>
      {copied === text ? "Copied" : label}
    </button>
  );
}
