import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = 4317;

export default defineConfig({
  testDir: "tests",
  // The browser draws on the CPU, with every core.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    launchOptions: {
      executablePath:
        process.env.CHROMIUM ??
        execSync("command -v chromium || command -v google-chrome", { encoding: "utf8" }).trim(),
      args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
    },
  },
  webServer: { command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort`, url: `http://127.0.0.1:${PORT}` },
});
