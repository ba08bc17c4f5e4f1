import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|notice|copying)/i;

/** The notices that must go with the packages whose code is in these chunks. */
export function licencesOf(chunks) {
  const modules = chunks.flatMap(({ moduleIds = [] }) => moduleIds);
  const folders = new Set(modules.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
  const notices = [...new Set([...folders].map(noticeOf))].toSorted((a, b) => a.localeCompare(b, 'en'));
  return ['The files in this folder contain code of these packages.\n', ...notices].join(`\n${'-'.repeat(80)}\n`);
}

function noticeOf(folder) {
  const read = (file) => readFileSync(join(folder, file), 'utf8');
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && NOTICE_FILE.test(file.name),
  );
  if (!license && files.length === 0) throw new Error(`${name} names no licence, and so can't be bundled.`);
  const heading = [`${name} ${version}`, license, author?.name ?? author].filter(Boolean).join(', ');
  return [heading, ...files.map((file) => read(file.name).trim())].join('\n\n') + '\n';
}
