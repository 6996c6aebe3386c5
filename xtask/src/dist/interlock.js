#!/usr/bin/env node
// Starts the `interlock` of this platform's package. The hooks never come this way.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { name, optionalDependencies } = require("../package.json");

function fail(message, help) {
  console.error(`error: ${message}\nhelp: ${help}`);
  process.exit(1);
}

function findProgram() {
  const platform = `${process.platform}-${process.arch}`;
  const binaries = `${name}-${platform}`;
  if (!(binaries in optionalDependencies)) {
    fail(`Interlock has no package for ${platform}`, "it runs on Linux, WSL and macOS; on other processors, build it with Cargo");
  }
  try {
    return require.resolve(`${binaries}/bin/interlock`);
  } catch {
    return fail(`the package ${binaries} is missing`, `install ${name} again, without --omit=optional`);
  }
}

const program = findProgram();
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
// The program decides what a signal means, and may have work to wind up.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`, `install ${name} again`));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
