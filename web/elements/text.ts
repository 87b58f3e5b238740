export function capitalise(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();
}

/** A server's message as a sentence. One that starts with notation keeps its case. */
export function sentence(message: string): string {
  return message.replace(/^[a-z]+[ ']/, capitalise).replace(/[^.?!]$/, "$&.");
}

export function percent(probability: number | undefined): string {
  return `${(100 * (probability ?? 0)).toFixed(1)}%`;
}

export function minutesAndSeconds(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
