import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

const MAX_GZIPPED_BYTES = 200_000;

/** Fails a build whose files together are too large. */
const sizeLimit: Plugin = {
  name: "size-limit",
  writeBundle(_, bundle) {
    const bytes = Object.values(bundle)
      .map((file) => gzipSync(file.type === "chunk" ? file.code : file.source).length)
      .reduce((sum, size) => sum + size);
    const report = `The page is ${bytes} bytes gzipped, of ${MAX_GZIPPED_BYTES} allowed`;
    if (bytes >= MAX_GZIPPED_BYTES) this.error(report);
    this.info(report);
  },
};

export default defineConfig({
  // Relative addresses let a proxy serve the board under any path.
  base: "./",
  plugins: [sizeLimit],
  build: {
    outDir: "../engine_service/server/static",
    emptyOutDir: true,
    modulePreload: false,
    // The page and the script share the icon. Which asks first would decide if it is inlined.
    assetsInlineLimit: 0,
    license: { fileName: "licenses.txt" },
  },
  server: {
    proxy: { "/rollwright.v1.": process.env.ROLLWRIGHT_URL ?? "http://127.0.0.1:8080" },
    fs: { allow: [".", "../clients/typescript"] },
  },
});
