// Gives every project its checks as Nx targets. Their inputs and what they depend on are in nx.json.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const createNodes = [
  '**/project.json',
  (files, _, { workspaceRoot }) =>
    files.map((file) => [file, { projects: { [dirname(file)]: projectAt(dirname(file), workspaceRoot) } }]),
];

function projectAt(root, workspaceRoot) {
  const targets = {
    lint: { command: `node scripts/lint.mjs --project=${root}` },
    typecheck: { command: `node scripts/typecheck.mjs ${root}` },
  };
  if (root === '.' || !existsSync(join(workspaceRoot, root, 'test'))) return { targets };
  return {
    targets: { ...targets, test: { command: `vitest run --project unit ${root}/test/` } },
    // Only tests import @sluice/testing. As a dependency it would join the project to all that the test stack uses.
    implicitDependencies: ['!testing'],
  };
}
