import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_FOLDERS, ROOT } from '../workspace.mjs';

/** From the top down. A layer may import those below it, and a library those of its own layer too. */
const LAYERS = ['test', 'cli', 'app', 'nest', 'features', 'infra', 'domain', 'core'];
const MAY_IMPORT = Object.fromEntries(
  LAYERS.map((layer, at) => [layer, LAYERS.slice(['test', 'cli', 'app'].includes(layer) ? at + 1 : at)]),
);

const PURE_LAYERS = ['domain', 'core'];
const DATABASE_PACKAGES = ['@prisma/*', 'pg', 'ioredis', 'bullmq'];
const IO_PACKAGES = [...DATABASE_PACKAGES, '@nestjs/*', 'fastify', '@fastify/*', 'undici'];
const IO_MODULES = ['child_process', 'cluster', 'dgram', 'dns', 'fs', 'http', 'http2', 'https', 'net', 'tls'];

const LAYER_CONSTRAINTS = Object.entries(MAY_IMPORT).map(([layer, allowed]) => ({
  sourceTag: `layer:${layer}`,
  onlyDependOnLibsWithTags: allowed.map((name) => `layer:${name}`),
}));

const SOURCE_CONSTRAINTS = [
  ...LAYER_CONSTRAINTS,
  ...PURE_LAYERS.map((layer) => ({ sourceTag: `layer:${layer}`, bannedExternalImports: IO_PACKAGES })),
  // What runs other people's commands must have no way to the database, not even through another library.
  {
    sourceTag: 'runs:commands',
    notDependOnLibsWithTags: ['reaches:database'],
    bannedExternalImports: DATABASE_PACKAGES,
  },
];

const PROJECTS = PROJECT_FOLDERS.filter((root) => existsSync(join(ROOT, root, 'project.json'))).map((root) => ({
  root,
  ...JSON.parse(readFileSync(join(ROOT, root, 'project.json'), 'utf8')),
}));

// An app that the command loads on demand must not also be imported outright. Libraries may be both.
const LIBRARIES = PROJECTS.filter(({ root }) => root.startsWith('libs/')).map(({ name }) => `@sluice/${name}`);

export const sourceBoundaries = {
  '@nx/enforce-module-boundaries': [
    'error',
    { depConstraints: SOURCE_CONSTRAINTS, checkDynamicDependenciesExceptions: LIBRARIES },
  ],
};

export const testBoundaries = {
  '@nx/enforce-module-boundaries': [
    'error',
    {
      depConstraints: LAYER_CONSTRAINTS,
      allow: ['@sluice/testing'],
      allowCircularSelfDependency: true,
      checkDynamicDependenciesExceptions: ['@sluice/*'],
    },
  ],
  'no-restricted-imports': 'off',
  'no-restricted-globals': 'off',
};

/** Nx sees only packages, so Node's own ways to I/O are closed to the pure layers here. */
export const pureLayers = {
  files: PROJECTS.filter(({ tags }) => PURE_LAYERS.some((layer) => tags.includes(`layer:${layer}`))).map(
    ({ root }) => `${root}/src/**`,
  ),
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          { regex: `^(node:)?(${IO_MODULES.join('|')})(/|$)`, message: 'This layer does no I/O: pass it in.' },
        ],
      },
    ],
    'no-restricted-globals': ['error', 'fetch', 'WebSocket'],
  },
};
