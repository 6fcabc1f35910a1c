// Writes inputs to a scratch directory, and runs the real binary on them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const samplesDirectory = resolve(import.meta.dirname, "../../samples");
const scratchDirectory = mkdtempSync(join(tmpdir(), "plagindex-browser-"));
process.on("exit", () => rmSync(scratchDirectory, { recursive: true }));

export const resolveScratchPath = (name) => join(scratchDirectory, name);

export function writeFiles(files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(resolveScratchPath(name)), { recursive: true });
    writeFileSync(resolveScratchPath(name), content);
  }
}

/** Writes HTML to `output`, and returns the same command's JSON reports to check it against. */
export function writeReport(output, args, expectedStatus = 0) {
  const runCommand = (...formatArgs) => {
    const options = { cwd: scratchDirectory, encoding: "utf8", maxBuffer: 1 << 28 };
    const result = spawnSync(resolve(process.env.PLAGINDEX), [...args, ...formatArgs], options);
    assert.equal(result.status, expectedStatus, result.error ?? result.stderr);
    return result.stdout;
  };
  runCommand("--format", "html", "-o", output);
  return runCommand("--format", "json").trimEnd().split("\n").map((line) => JSON.parse(line));
}

/** The passages of a JSON report in document order, each with its source's `id`. */
export const listPassages = (report) =>
  report.sources
    .flatMap(({ id, passages }) => passages.map((passage) => ({ ...passage, id })))
    .sort((a, b) => a.offset - b.offset);

/** A paragraph of pseudo-random words that depends only on `seed`. */
export function generateParagraph(seed, wordCount) {
  let state = Math.imul(seed + 1, 2654435761);
  const generateInteger = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
  const generateSyllable = () => "bcdfghklmnprstvz"[generateInteger(16)] + "aeiou"[generateInteger(5)];
  const generateWord = () => Array.from({ length: 2 + generateInteger(3) }, generateSyllable).join("");
  return `${Array.from({ length: wordCount }, generateWord).join(" ")}.`;
}
