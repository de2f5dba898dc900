import { defineConfig } from "vite";

export default defineConfig({
  // The built site works from any folder of any static host.
  base: "./",
  build: { chunkSizeWarningLimit: 1000 },
  // These two are needed only because kke is linked from this repository. An installed kke needs no settings.
  resolve: { dedupe: ["three"] },
  server: { fs: { allow: [".", "../../bindings/web/dist"] } },
});
