import { setTimeout } from "node:timers/promises";
import { serverUrl } from "./server";

/** Waits for the AI, which compiles its kernels on a first start. */
export default async function warm(): Promise<void> {
  for (let seconds = 0; seconds < 300; seconds++) {
    if ((await fetch(`${serverUrl()}/healthz/ai`)).ok) return;
    await setTimeout(1000);
  }
  throw new Error("The AI did not start");
}
