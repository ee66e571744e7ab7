// Tells twinfall which modules and files a program reads. See dependencies/tracker.rs for the log.
/* global process, Buffer, URL */
"use strict";

const fs = require("fs");
const Module = require("module");
const paths = require("path");

const LOG = process.env.TWINFALL_READS;
// What is in these places does not outlast a run.
const IGNORED = /^\/(dev|proc|sys)\/|\/twinfall-scratch-/;
const MODULE_ENDINGS = ["", ".js", ".json", "/package.json", "/index.js"];
const { closeSync, existsSync, openSync, writeSync } = fs;
const logged = new Set(fs.readFileSync(LOG, "utf8").split("\0"));

function log(record) {
  if (!logged.has(record)) {
    logged.add(record);
    const descriptor = openSync(LOG, "a");
    writeSync(descriptor, `${record}\0`);
    closeSync(descriptor);
  }
}

// Logs that a path is read (r), written (w) or tested (+).
function note(letter, given) {
  if (typeof given !== "string" && !(given instanceof URL) && !Buffer.isBuffer(given)) return;
  const text = String(given);
  const path = paths.resolve(text.startsWith("file://") ? decodeURIComponent(text.slice(7)) : text);
  if (IGNORED.test(path) || path.includes("\0")) return;
  if (path.includes("/node_modules/")) log(`i${path}`);
  else log((letter === "w" || existsSync(path) ? letter : "-") + path);
}

// Calls `listener` with the arguments of each of these functions, before the function itself.
function before(object, names, listener) {
  for (const name of names.split(" ").filter((it) => object[it])) {
    object[name] = new Proxy(object[name], {
      apply(real, self, given) {
        listener(...given);
        return Reflect.apply(real, self, given);
      },
    });
  }
}

// Under WATCH_REPORT_DEPENDENCIES, Node passes each module that it loads to this function.
process.send = (message) => {
  for (const module of message["watch:import"] || []) {
    if (String(module).startsWith("file://")) note("r", module);
  }
};
before(Module, "_findPath", (request, folders) => {
  for (const folder of paths.isAbsolute(request) ? [""] : folders || []) {
    for (const ending of MODULE_ENDINGS) note("r", paths.resolve(folder, request) + ending);
  }
});

if (process.env.TWINFALL_READS_DATA) {
  for (const object of [fs, fs.promises]) {
    before(object, "readFile readFileSync readdir readdirSync", (path) => note("r", path));
    before(object, "writeFile writeFileSync appendFile appendFileSync", (path) => note("w", path));
    before(object, "existsSync access accessSync stat statSync", (path) => note("+", path));
    before(object, "open openSync", (path, flags) => note(/^[wa]/.test(flags) ? "w" : "r", path));
  }
}
// These modules start other programs, which report nothing.
before(Module, "_load", (request) => /^(node:)?(child_process|cluster)$/.test(request) && log("?"));
log("!");
