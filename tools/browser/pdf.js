// Prints a page, and reads the result with Poppler.
import { execFileSync } from "node:child_process";
import { getOutputPath } from "./browser.js";

/** Returns the text of each printed page, with one space for each run of white space. */
export async function printPages(page, name) {
  const path = getOutputPath(name);
  await page.pdf({ path, format: "A4", printBackground: true });
  const text = execFileSync("pdftotext", ["-raw", path, "-"], { encoding: "utf8" });
  return text.split("\f").slice(0, -1).map((pageText) => pageText.normalize("NFKC").replace(/\s+/g, " "));
}
