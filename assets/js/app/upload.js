// Sends dropped or chosen files to the server, one streamed request each.

import { Refusal, call, getJson, randomName, withProgress } from "#player/app/http.js";
import { tr } from "#player/state/words.js";
import { notify } from "#player/ui/notices.js";

const MOST_FILES = 20_000;

async function* filesUnder(entry) {
  if (entry.isFile) {
    yield {
      path: entry.fullPath.slice(1),
      file: await new Promise((resolve, reject) => entry.file(resolve, reject)),
    };
    return;
  }
  const reader = entry.createReader();
  for (;;) {
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return;
    for (const child of children) yield* filesUnder(child);
  }
}

/** Must be called during the drop event, after which the browser withdraws the items. */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  const files = entries.length ? [] : chosenFiles(transfer.files);
  for (const entry of entries) {
    for await (const file of filesUnder(entry)) {
      if (files.push(file) > MOST_FILES) {
        throw new Refusal(
          tr("That holds more than {0} files. Open it from the shell: skviz PATH", MOST_FILES),
        );
      }
    }
  }
  return files;
}

export function chosenFiles(list) {
  return [...list].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

/** Gives the address to open, which is empty if there are several dumps to choose from.
 * Two are compared with each other, unless the caller `wantsOne`. What is no dump is attached to
 * the run at `address`. */
export async function upload(files, wanted, { wantsOne, address }) {
  const isWanted = ({ path, file }) => !path.includes("/") || wanted.test(file.name.toLowerCase());
  const sending = files.filter(isWanted);
  const batch = `upload/${randomName()}`;
  const notice = notify("progress", tr("Sending…"));
  try {
    for (const [place, { path, file }] of sending.entries()) {
      notice.update(tr("Sending {0} ({1} of {2})…", file.name, place + 1, sending.length));
      await call(`${batch}/file`, { name: path }, { method: "PUT", body: file });
    }
  } finally {
    notice.close();
  }
  return withProgress(tr("Reading"), (watched) =>
    getJson(batch, { wantsOne, address }, watched({ method: "PUT" })),
  );
}
