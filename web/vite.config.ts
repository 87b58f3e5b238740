import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin, type UserConfig } from "vite";

const outDir = "../engine_service/server/static";

/** Fails a build whose files together are too large. */
function sizeLimit(what: string, maxGzippedBytes: number): Plugin {
  return {
    name: "size-limit",
    writeBundle(_, bundle) {
      const bytes = Object.values(bundle)
        .map((file) => gzipSync(file.type === "chunk" ? file.code : file.source).length)
        .reduce((sum, size) => sum + size);
      const report = `${what} is ${bytes} bytes gzipped, of ${maxGzippedBytes} allowed`;
      if (bytes > maxGzippedBytes) this.error(report);
      this.info(report);
    },
  };
}

/** The client holds the protos in Base64, which hides their repeated names from gzip. */
const plainDescriptors: Plugin = {
  name: "plain-descriptors",
  transform: {
    filter: { id: /_pb\.js$/ },
    handler: (code) =>
      code.replace(
        /fileDesc\("([\w+/]+)"/,
        (_, base64) => `fileDesc(btoa(${JSON.stringify(atob(base64))})`,
      ),
  },
};

/** tsc writes an enum as a call with side effects, so a bundle would keep even the unused ones. */
const pureEnums: Plugin = {
  name: "pure-enums",
  transform: {
    filter: { id: /_pb\.js$/ },
    handler: (code) =>
      code.replace(
        /^export var (\w+);\n(\(function \(\1\) \{.*?)^\}\)\(\1 \|\| \(\1 = \{\}\)\);/gms,
        "export var $1 = /* @__PURE__ */ $2return $1;\n})({});",
      ),
  },
};

const site: UserConfig = {
  // Relative addresses let a proxy serve the board under any path.
  base: "./",
  plugins: [sizeLimit("The site", 200_000)],
  build: {
    outDir,
    emptyOutDir: true,
    modulePreload: false,
    // The page and the script share the icon. Which asks first would decide if it is inlined.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.txt" },
  },
  server: {
    proxy: { "/rollwright.v1.": process.env.ROLLWRIGHT_URL ?? "http://127.0.0.1:8080" },
    fs: { allow: [".", "../clients/typescript", "../rollwright_core/drawing"] },
  },
};

// Not Vite's library mode, which leaves an ES module unminified.
const elements: UserConfig = {
  plugins: [plainDescriptors, pureEnums, sizeLimit("elements.js", 80_000)],
  build: {
    outDir,
    emptyOutDir: false,
    modulePreload: false,
    rolldownOptions: {
      input: "elements/index.ts",
      preserveEntrySignatures: "strict",
      output: {
        entryFileNames: "elements.js",
        postBanner:
          "/*! Rollwright's elements, Apache-2.0. For what they bundle, see licenses.txt. */",
      },
    },
  },
};

export default defineConfig(({ mode }) => (mode === "elements" ? elements : site));
