// Reports that several test files use.
import { generateParagraph, listPassages, writeFiles, writeReport } from "./fixtures.js";

/** Writes `thesis.html`, and returns its 60 passages. Consecutive ones have different sources. */
export function writeThesisReport() {
  const files = { "thesis.txt": "" };
  for (let index = 0; index < 60; index++) {
    const copiedText = generateParagraph(2 * index, 60);
    const source = `thesis-sources/source-${index % 7}.txt`;
    files["thesis.txt"] += `${generateParagraph(2 * index + 1, 120)} ${copiedText}\n\n`;
    files[source] = `${files[source] ?? ""}${generateParagraph(1000 + index, 30)} ${copiedText}\n`;
  }
  writeFiles(files);
  return listPassages(writeReport("thesis.html", ["query", "thesis-sources", "thesis.txt"])[0]);
}

export const OVERLAP_REPORT = "overlap-reports/overlap_a.txt.html";

/** Writes OVERLAP_REPORT, and returns its text. Passages 1 to 6 start at one offset, and contain 7. */
export function writeOverlapReport() {
  const sentences = Array.from({ length: 8 }, (_, index) => generateParagraph(index, 25));
  const files = {
    "overlap/a.txt": [generateParagraph(50, 30), ...sentences, generateParagraph(51, 30)].join(" "),
    "overlap/inner.txt": `${generateParagraph(52, 30)} ${sentences[1]}`,
  };
  for (let sentenceCount = 3; sentenceCount <= 8; sentenceCount++) {
    files[`overlap/prefix-${sentenceCount}.txt`] = sentences.slice(0, sentenceCount).join(" ");
  }
  writeFiles(files);
  writeReport("overlap-reports", ["cross", "overlap"]);
  return files["overlap/a.txt"];
}
