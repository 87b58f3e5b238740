// Other people's sites: one at an origin that the server allows, and one at an origin that it does not.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { API_KEY, serverUrl } from "./server";

async function listen(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), "close");
  return port;
}

/** What both sites serve. It is outside the checkout. */
export const hostFolder = () => process.env.HOST_FOLDER ?? "";
export const hostUrl = (allowed = true) =>
  `http://127.0.0.1:${allowed ? process.env.HOST_PORT : process.env.STRANGER_PORT}`;

/** The address of a page that holds nothing but `html`. */
export function pageOf(html: string, allowed = true): string {
  const name = `${randomUUID()}.html`;
  writeFileSync(join(hostFolder(), name), html);
  return `${hostUrl(allowed)}/${name}`;
}

/** A page with the script and `body`, in which `SERVED` stands for the attributes that reach the server. */
export function embedding(body: string, allowed = true): string {
  const served = body.replaceAll("SERVED", `server="${serverUrl()}" api-key="${API_KEY}" pace="0"`);
  const head = '<!doctype html><meta name="viewport" content="width=device-width">';
  return pageOf(
    `${head}<script type="module" src="${serverUrl()}/elements.js"></script>${served}`,
    allowed,
  );
}

export default async function host(): Promise<() => void> {
  const folder = mkdtempSync(join(tmpdir(), "rollwright-host-"));
  cpSync("tests/files/club.mat", join(folder, "club.mat"));
  const site = () =>
    createServer(async ({ url }, response) => {
      const path = new URL(url ?? "", "http://host").pathname;
      const content = await readFile(join(folder, path)).catch(() => undefined);
      const type = path.endsWith(".js") ? "text/javascript" : "text/html";
      response
        .writeHead(content ? 200 : 404, { "content-type": `${type}; charset=utf-8` })
        .end(content);
    });
  const [friend, stranger] = [site(), site()];
  await listen(friend, Number(process.env.HOST_PORT));
  process.env.STRANGER_PORT = String(await listen(stranger));
  process.env.HOST_FOLDER = folder;
  return () => {
    friend.close();
    stranger.close();
    rmSync(folder, { recursive: true });
  };
}
