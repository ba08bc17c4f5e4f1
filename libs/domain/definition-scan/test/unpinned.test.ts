import { expect, it } from 'vitest';
import { unpinnedWarnings } from '../src/index.ts';

function warningsFor(line: string): string[] {
  const [command, ...args] = line.split(' ');
  return unpinnedWarnings(command!, args);
}

it.each([
  'npx -y @scope/thing',
  'npx thing@latest',
  'npx thing@^1.2.3',
  '/usr/bin/npx thing@1 other@1.2.3',
  'npx --package=thing run',
  'bunx thing',
  'pnpm dlx thing',
  'yarn dlx thing',
  'npm exec -- thing',
  'cmd /c npx.cmd thing',
  'env A=b uvx thing',
  'uvx --python 3.12 thing',
  'uvx thing>=1.0',
  'pipx run thing',
  'docker run -i --rm -e A -v a:1.2.3 thing',
  'podman run host:5000/thing:latest',
  'go run example.com/thing@latest',
])('warns of %s', (line) => {
  expect(warningsFor(line)).toEqual([expect.stringContaining('thing')]);
});

it.each([
  'npx -y @scope/thing@1.2.3 /folder',
  'npx -p thing@1.2.3-rc.1 run',
  'npx ./thing',
  'uvx thing==1.2',
  'uvx --from thing@1.2.3 run',
  `uvx --from git+https://example.com/thing@${'a'.repeat(40)} run`,
  `docker run -it --name x thing@sha256:${'a'.repeat(64)}`,
  'docker run --rm thing:1.2.3',
  'node thing.js',
  'npx',
  'sh',
])('accepts %s', (line) => {
  expect(warningsFor(line)).toEqual([]);
});

it("leaves out the credentials in a package's URL", () => {
  expect(warningsFor('npx https://me:hunter2@example.com/thing.tgz?key=hunter2')).toEqual([
    expect.not.stringContaining('hunter2'),
  ]);
});
