import { defineConfig } from 'oxlint';
import { pureLayers, sourceBoundaries, testBoundaries } from './scripts/lint/boundaries.mjs';

export default defineConfig({
  plugins: ['typescript', 'unicorn', 'oxc', 'import', 'promise', 'vitest'],
  jsPlugins: ['@nx/eslint-plugin'],
  categories: { correctness: 'error', suspicious: 'error' },
  env: { node: true },
  ignorePatterns: ['**/generated/**'],
  rules: {
    eqeqeq: ['error', 'always', { null: 'ignore' }],
    'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    'no-var': 'error',
    'prefer-const': 'error',
    'import/no-cycle': 'error',
    'import/no-duplicates': 'error',
    'typescript/ban-ts-comment': 'error',
    'typescript/no-explicit-any': 'error',
    'typescript/no-floating-promises': 'error',
    'typescript/no-misused-promises': 'error',
    'typescript/only-throw-error': 'error',
    'typescript/return-await': ['error', 'error-handling-correctness-only'],
    'typescript/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    'unicorn/prefer-node-protocol': 'error',
    'vitest/expect-expect': ['error', { assertFunctionNames: ['expect', 'expect*', 'expect.*', 'fc.assert'] }],
    'vitest/no-focused-tests': 'error',

    // A Nest module is an empty class, or one with a static factory.
    'typescript/no-extraneous-class': ['error', { allowWithDecorator: true }],
    'import/no-unassigned-import': ['error', { allow: ['reflect-metadata', '**/*.css'] }],
    // The second argument is vitest's message.
    'vitest/valid-expect': ['error', { maxArgs: 2 }],

    // `as` is how parsed JSON and branded values get their types.
    'typescript/no-unsafe-type-assertion': 'off',
    // Nest uses classes as injection tokens and as option types, and fills them with plain objects.
    'typescript/no-unsafe-class-instance-assignment': 'off',
    // The compiler's noImplicitReturns checks this, and knows an exhaustive switch when it sees one.
    'typescript/consistent-return': 'off',
    // `_meta` is the protocol's word, and `_count` Prisma's.
    'no-underscore-dangle': 'off',
    // These ask for a style, and find no faults.
    'import/no-named-as-default-member': 'off',
    'promise/always-return': 'off',
    'promise/no-callback-in-promise': 'off',
    'unicorn/consistent-function-scoping': 'off',
    'vitest/require-mock-type-parameters': 'off',
    // Takes the second argument of a worker's postMessage for a window's.
    'unicorn/require-post-message-target-origin': 'off',
  },
  overrides: [
    { files: ['apps/**', 'libs/**', 'test/support/**'], rules: sourceBoundaries },
    pureLayers,
    { files: ['{apps,libs}/**/*.test.ts', 'apps/*/test/**', 'libs/*/*/test/**'], rules: testBoundaries },
  ],
});
