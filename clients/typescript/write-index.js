// Exports every generated file, so that a new game's messages need no line by hand.
import { readdirSync, writeFileSync } from "node:fs";

const lines = readdirSync("src/generated/rollwright/v1")
  .sort()
  .map((file) => `export * from "./rollwright/v1/${file.replace(/ts$/, "js")}";\n`);
writeFileSync("src/generated/index.ts", lines.join(""));
