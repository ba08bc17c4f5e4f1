import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { install } from '../harness/index.ts';

/** How to start a server on stdio. With a port as one more argument, it serves HTTP. */
export interface Command {
  readonly command: string;
  readonly args: readonly string[];
  readonly env?: Record<string, string>;
}

function installFolder(language: string, ...steps: string[]): Promise<string> {
  const source = join(import.meta.dirname, 'servers', language);
  const files = Object.fromEntries(readdirSync(source).map((name) => [name, readFileSync(join(source, name), 'utf8')]));
  return install({ name: `servers-${language}`, files, steps });
}

export async function pythonServer(library: 'sdk1' | 'sdk2' | 'fastmcp'): Promise<Command> {
  const pip = 'bin/pip install --no-compile --no-deps';
  const folder = await installFolder(
    'python',
    'python3 -m venv .',
    `${pip} -r requirements.txt`,
    `${pip} --target sdk1 -r requirements-sdk1.txt`,
  );
  const env: Record<string, string> = { FASTMCP_CHECK_FOR_UPDATES: 'off' };
  if (library === 'sdk1') env.PYTHONPATH = join(folder, 'sdk1');
  return { command: join(folder, 'bin/python'), args: [join(folder, 'server.py'), library], env };
}

export async function goServer(): Promise<Command> {
  return { command: join(await installFolder('go', 'go build -o server .'), 'server'), args: [] };
}

export async function javaServer(): Promise<Command> {
  const folder = await installFolder(
    'java',
    'MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -q -B org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory=lib',
    `javac -encoding UTF-8 -cp 'lib/*' -d classes *.java`,
    `printf 'Class-Path: %s\\n' "$(printf '%s \\n ' lib/*.jar)" > manifest`,
    'jar -c -f server.jar -m manifest -e Server -C classes .',
  );
  return { command: 'java', args: ['-XX:TieredStopAtLevel=1', '-jar', join(folder, 'server.jar')] };
}
