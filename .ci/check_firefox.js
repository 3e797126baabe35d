// Check that the app and an exported page work in Firefox. The argument is the skviz command.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

const [skviz] = process.argv.slice(2);
const STEP = "[data-testid=step-position]";

function shows(page, selector, text) {
  const has = (selector, text) => document.querySelector(selector)?.textContent.includes(text);
  return page.waitForFunction(has, {}, selector, text);
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function openAndStep(browser, url, faults) {
  const page = await browser.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => line.type() === "error" && faults.push(line.text()));
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(url);
  await page.waitForSelector(STEP);
  await press(page, "Home", "ArrowRight", "ArrowRight");
  assert.equal(await page.$eval(STEP, (part) => part.textContent), "2");
  await press(page, "c");
  const drawn = () => document.getElementById("graph")._cyreg.cy.nodes(".now").length;
  assert.equal(await page.evaluate(drawn), 1);
  return page;
}

async function changeAndUndo(page) {
  await press(page, "m");
  await shows(page, "#tabs", "Notes 1");
  await page.locator(".segments ::-p-text(custom)").click();
  await shows(page, "#answer", "What-if");
  await press(page, "u");
  await shows(page, "#answer", "Redo");
  await page.click("#tabs [data-tab=nodes]");
  await page.waitForSelector("#grid[data-shown] .ag-row");
}

const folder = mkdtempSync(join(tmpdir(), "skviz-"));
const env = { ...process.env, SKVIZ_STATE_DIR: folder };
const file = join(folder, "page.html");
execFileSync(skviz, ["export", "--sample", "small", "-o", file], { env });
const executablePath = execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim();
const browser = await puppeteer.launch({ browser: "firefox", executablePath });
const server = spawn(skviz, ["serve", "--sample", "small", "--port", "0", "--no-browser"], { env });
try {
  const [address] = await once(server.stdout, "data");
  const faults = [];
  await changeAndUndo(await openAndStep(browser, String(address).split("\n")[0], faults));
  await openAndStep(browser, pathToFileURL(file).href, faults);
  assert.deepEqual(faults, []);
  console.log("The app and the page work in Firefox.");
} finally {
  await browser.close();
  server.kill();
  rmSync(folder, { recursive: true });
}
