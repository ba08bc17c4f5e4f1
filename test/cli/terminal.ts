import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cleanEnv, until } from '@sluice/testing';

/** util-linux's `script` lends a command a terminal. */
export const HAS_TERMINAL = spawnSync('script', ['--version']).status === 0;

/** Runs a command on a terminal, and types each answer once its question has been shown. */
export async function runOnTerminal(command: string[], answers: [question: string, answer: string][]) {
  const line = command.map((word) => `'${word}'`).join(' ');
  const child = spawn('script', ['--quiet', '--return', '--command', line, '/dev/null'], { env: cleanEnv() });
  const closed = once(child, 'close');
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  try {
    for (const [question, answer] of answers) {
      await until(`the question "${question}"`, () => output.includes(question));
      child.stdin.write(`${answer}\r`);
    }
    return { code: (await closed)[0], output };
  } finally {
    child.kill();
  }
}
