// Takes files from the picker, and files or folders that are dropped anywhere on the page.

import { call, matterPath } from "./api.js";
import { byId } from "./dom.js";
import { refreshFiles } from "./library.js";
import { state, update } from "./state.js";

const SHOW_MILLISECONDS = 700;

export const chooseFiles = () => byId("file-input").click();

export const dismissUpload = (upload) =>
  update({ uploads: state.uploads.filter((other) => other !== upload) });

export function startUploads() {
  const input = byId("file-input");
  const zone = byId("drop-zone");
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");

  byId("add-files").addEventListener("click", chooseFiles);
  input.addEventListener("change", () => {
    send([...input.files].map((file) => ({ name: file.name, file })));
    input.value = "";
  });
  addEventListener("dragenter", (event) => (zone.hidden = !carriesFiles(event)));
  zone.addEventListener("dragleave", () => (zone.hidden = true));
  addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
  addEventListener("drop", async (event) => {
    zone.hidden = true;
    if (!carriesFiles(event)) return;
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    send((await Promise.all(items.map(dropped))).flat());
  });
}

async function dropped(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? filesIn(entry) : [{ name: file.name, file }];
}

/** Names keep their folders, so that two folders' "Amendment.pdf" don't replace each other. */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = entry.createReader();
  const files = [];
  for (;;) {
    // A folder is read in batches, until an empty one.
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return files;
    for (const child of batch) files.push(...(await filesIn(child)));
  }
}

async function send(files) {
  const uploads = files.map((each) => ({ ...each, matter: state.matter, status: "uploading" }));
  const again = (old) => uploads.some((it) => it.name === old.name && it.matter === old.matter);
  update({ uploads: [...state.uploads.filter((old) => !again(old)), ...uploads] });
  let shownAt = 0;
  for (const upload of uploads) {
    const { matter, name, file } = upload;
    try {
      await call("PUT", `/files${matterPath(matter)}`, { query: { name }, body: file });
      upload.sent = true;
    } catch (problem) {
      Object.assign(upload, { status: "refused", reason: problem.message });
    }
    // Listing the whole matter after each file would make a large drop quadratic.
    if (upload !== uploads.at(-1) && Date.now() - shownAt < SHOW_MILLISECONDS) continue;
    await refreshFiles();
    update({ uploads: state.uploads.filter((each) => !each.sent) });
    shownAt = Date.now();
  }
}
