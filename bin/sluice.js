#!/usr/bin/env node
// Imports nothing before the check, so that an old Node prints advice and not a syntax error.
const [major, minor] = process.versions.node.split('.').map(Number);

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Sluice needs Node 20.19 or later, and this is ${process.versions.node}. Node 24 is recommended.`);
  process.exit(1);
}

// From Node 22 on, compiled code is kept for the next start. Node's own choice of folder is one that other users can write to.
const { enableCompileCache } = process.getBuiltinModule('node:module');
if (enableCompileCache && process.env.HOME) {
  // Threads read the variable.
  enableCompileCache((process.env.NODE_COMPILE_CACHE ||= `${process.env.HOME}/.cache/sluice-code`));
}

import('../dist/main.js').catch((error) => {
  console.error(error);
  process.exit(1);
});
