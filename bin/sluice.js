#!/usr/bin/env node
// Imports nothing before the check, so that an old Node prints advice and not a syntax error.
const [major, minor] = process.versions.node.split('.').map(Number);

if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Sluice needs Node 20.19 or later, and this is ${process.versions.node}. Node 24 is recommended.`);
  process.exit(1);
}

import('../dist/main.js').catch((error) => {
  console.error(error);
  process.exit(1);
});
