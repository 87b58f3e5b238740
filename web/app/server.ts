import { effect } from "@preact/signals";
import type { Rollwright } from "@rollwright/client";
import { Server } from "../elements/server/server";
import { logCalls } from "./calls";
import { recall, remember } from "./storage";

export type NewGame = Parameters<Rollwright["engine"]["newGame"]>[0];

/** The server that gave this page. Its API key stays in this tab, and out of links. */
export const server = new Server(new URL(".", location.href).href, {
  apiKey: recall("sessionStorage", "key"),
  interceptors: [logCalls],
});

effect(() => {
  if (server.apiKey.value) remember("sessionStorage", "key", server.apiKey.value);
});
