// Times spirit-ext beside its peers, and prints a Markdown table of ratios.
// Usage: node tests/bench/run.mjs BINARY [ROUNDS], with hyperfine, bun, npm and zip on PATH.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

import { writeWorkloads } from "./workloads.mjs";

/**
 * @typedef {{ seconds: number[], peakBytes: number, archiveBytes: number }} Samples
 */

const [binary, rounds = "15"] = process.argv.slice(2);
if (!binary || !(Number(rounds) > 0)) {
  console.error("usage: node tests/bench/run.mjs BINARY [ROUNDS]");
  process.exit(2);
}
const RUNS_PER_ROUND = 3;
const SLOW_EVERY = 3;

// Loading extra certificates slows every start of Node, which would flatter `run-tool`.
delete process.env.NODE_EXTRA_CA_CERTS;

const root = fs.mkdtempSync(path.join(os.tmpdir(), "spirit-ext-bench-"));
process.on("exit", () => fs.rmSync(root, { recursive: true }));
const output = path.join(root, "output");
const ours = JSON.stringify(path.resolve(binary));

/** Each runs in a workload's folder. */
const COMMANDS = {
  pack: `${ours} pack --no-verify --out-dir ../output`,
  "pack --zip": `${ours} pack --no-verify --zip --out-dir ../output`,
  validate: `${ours} validate`,
  "run-tool": `${ours} run-tool lookup_item id=a1`,
  "bun pm pack": "bun pm pack --destination ../output",
  "npm pack": "npm pack --offline --pack-destination ../output",
  "zip -r": "zip -qr ../output/bench.zip .",
  node: "node dist/index.js",
};

/** @typedef {`${string}: ${keyof typeof COMMANDS}`} Name */

/** @type {[Name, Name][]} Ours, and what it is measured against. */
const COMPARISONS = [
  ["small: pack", "small: bun pm pack"],
  ["small: pack", "small: npm pack"],
  ["small: pack --zip", "small: zip -r"],
  ["small: validate", "small: bun pm pack"],
  ["small: run-tool", "small: node"],
  ["one-big-file: pack", "one-big-file: bun pm pack"],
  ["one-big-file: pack", "one-big-file: npm pack"],
  ["one-big-file: pack --zip", "one-big-file: zip -r"],
  ["many-files: pack", "many-files: bun pm pack"],
  ["many-files: pack", "many-files: npm pack"],
  ["many-files: pack --zip", "many-files: zip -r"],
  ["ten-times-many: pack", "many-files: pack"],
];

/**
 * Each call is a hyperfine process of its own, since the peak memory that it reports never falls.
 * @param {Name} name
 * @param {number} runs
 * @param {Samples} samples
 */
function measure(name, runs, samples) {
  const [workload, label] = name.split(": ");
  const command = COMMANDS[/** @type {keyof typeof COMMANDS} */ (label)];
  const report = path.join(root, "report.json");
  // zip would update an archive that is there already.
  const flags = ["--shell=none", "--style=none", `--runs=${runs}`, "--prepare=find ../output -type f -delete"];
  execFileSync("hyperfine", [...flags, `--export-json=${report}`, command], { cwd: path.join(root, workload), stdio: "pipe" });
  const [result] = JSON.parse(fs.readFileSync(report, "utf8")).results;
  samples.seconds.push(...result.times);
  samples.peakBytes = Math.max(samples.peakBytes, ...result.memory_usage_byte);
  samples.archiveBytes = fs.readdirSync(output).reduce((sum, file) => sum + fs.statSync(path.join(output, file)).size, 0);
}

const median = (/** @type {number[]} */ values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const version = (/** @type {string} */ program) => execFileSync(program, ["--version"], { encoding: "utf8" }).trim();

console.log(`- ${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${os.type()} ${os.machine()}`);
console.log(`- bun ${version("bun")}, npm ${version("npm")}, Node ${version("node")}`);
writeWorkloads(root);
fs.mkdirSync(output);

const all = new Map(COMPARISONS.flat().map((name) => [name, /** @type {Samples} */ ({ seconds: [], peakBytes: 0, archiveBytes: 0 })]));
// The commands take turns, so that a busy spell of the machine falls on all alike. Round 0 warms the caches.
for (let round = 0; round <= Number(rounds); round++) {
  for (const [name, samples] of all) {
    const isSlow = /npm pack|ten-times/.test(name);
    if (!isSlow || round % SLOW_EVERY === 0) measure(name, isSlow ? 1 : RUNS_PER_ROUND, samples);
    if (round === 0) samples.seconds = [];
  }
}

console.log("\n| Package | Ours | Against | Time | Ratio | Peak memory | Archive size |\n|---|---|---|---|---|---|---|");
for (const names of COMPARISONS) {
  const [[workload, label], [peerWorkload, peerLabel]] = names.map((name) => name.split(": "));
  const [own, peer] = names.map((name) => /** @type {Samples} */ (all.get(name)));
  const [ownTime, peerTime] = [own, peer].map(({ seconds }) => median(seconds) * 1000);
  const both = (/** @type {number[]} */ values, /** @type {string} */ unit) =>
    `${values.map((value) => value.toFixed(value < 10 ? 1 : 0)).join(" / ")} ${unit}`;
  const cells = [
    workload,
    `\`${label}\``,
    workload === peerWorkload ? `\`${peerLabel}\`` : peerWorkload,
    both([ownTime, peerTime], "ms"),
    (ownTime / peerTime).toFixed(2),
    both([own.peakBytes / 1e6, peer.peakBytes / 1e6], "MB"),
    own.archiveBytes ? (own.archiveBytes / peer.archiveBytes).toFixed(3) : "",
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
