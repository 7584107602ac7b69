// The packages to time. Their content is real JavaScript: the files of the npm that is installed.
import { execSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const MANIFEST = {
  name: "bench",
  version: "1.0.0",
  description: "A package to time.",
  type: "module",
  main: "dist/index.js",
  files: ["dist", "data"],
  spiritExtension: {
    schemaVersion: 1,
    displayName: "Bench",
    supportedHosts: ["cli", "desktop"],
    requestedCapabilities: ["tool-definitions", "tool-execution"],
    contributes: {
      tools: [
        {
          name: "lookup_item",
          description: "Gives the id back.",
          inputSchema: { type: "object", properties: { id: { type: "string" } } },
        },
      ],
    },
  },
};
const MAIN = "export const activate = () => ({ tools: { lookup_item: (call) => call.arguments.id } });\n";
const FILES_PER_FOLDER = 50;

/** @returns {Buffer[]} */
function npmSources() {
  const script = execSync("npm exec --offline --call 'printenv npm_execpath'", { encoding: "utf8" }).trim();
  const root = path.resolve(script, "../..");
  const entries = fs.readdirSync(root, { recursive: true, withFileTypes: true });
  const scripts = entries.filter((entry) => entry.isFile() && entry.name.endsWith(".js"));
  // Sorting by segments keeps a folder's files together.
  const keys = scripts.map((entry) => path.join(entry.parentPath, entry.name).replaceAll(path.sep, "\0"));
  return keys.sort().map((key) => fs.readFileSync(key.replaceAll("\0", path.sep)));
}

/**
 * Writes each package into a folder of its name.
 * @param {string} root
 */
export function writeWorkloads(root) {
  const sources = npmSources();
  /** @type {(count: number) => [string, Buffer][]} */
  const copies = (count) =>
    Array.from({ length: count }).flatMap((_, copy) =>
      sources.map((source, index) => {
        const name = `data/${copy}/${Math.floor(index / FILES_PER_FOLDER)}/${copy}-${index}.txt`;
        return /** @type {[string, Buffer]} */ ([name, source]);
      }),
    );
  /** @type {Record<string, [string, Buffer | string][]>} */
  const data = {
    small: [],
    "one-big-file": [["data/all.txt", Buffer.concat([...sources, ...sources])]],
    "many-files": copies(4),
    "ten-times-many": copies(40),
  };
  for (const [name, own] of Object.entries(data)) {
    own.push(["package.json", JSON.stringify(MANIFEST, null, 2)], ["README.md", "# Bench\n"], ["dist/index.js", MAIN]);
    for (const [file, content] of own) {
      const target = path.join(root, name, file);
      fs.mkdirSync(path.dirname(target), { recursive: true });
      fs.writeFileSync(target, content);
    }
    const bytes = own.reduce((sum, [, content]) => sum + content.length, 0);
    console.log(`- ${name}: ${own.length} files, ${(bytes / 1e6).toFixed(1)} MB`);
  }
}
