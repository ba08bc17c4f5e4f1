// The rules about folders, which a linter of single files can't hold.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../workspace.mjs';

const LAYER_OF = { 'apps/cli': 'cli', 'test/support': 'test' };
/** Prettier leaves every import in one of these forms. Imports of types count too. */
const RELATIVE_IMPORT = /\b(?:from |import |import\(\s*)'(\.\.?\/[^']+)'/g;

export function sourceOf(project) {
  const folder = join(project, 'src');
  return (existsSync(join(ROOT, folder)) ? readdirSync(join(ROOT, folder), { recursive: true }) : [])
    .map((file) => join(folder, file))
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file) && !file.includes('/generated/'));
}

/** Returns one line for each fault of a project. */
export function checkStructure(project) {
  return [...checkLayerTag(project), ...checkCircles(project)];
}

function checkLayerTag(project) {
  const file = join(project, 'project.json');
  const { tags = [] } = existsSync(join(ROOT, file)) ? JSON.parse(readFileSync(join(ROOT, file), 'utf8')) : {};
  const expected = `layer:${LAYER_OF[project] ?? (project.startsWith('apps/') ? 'app' : project.split('/')[1])}`;
  const found = tags.filter((tag) => tag.startsWith('layer:')).join(', ');
  return found === expected ? [] : [`${file}: Its folder asks for the tag ${expected}, but it has ${found || 'none'}.`];
}

/** A depth-first search, in which an import of a folder that is on the current path closes a circle. */
function checkCircles(project) {
  const imports = importsBetweenFolders(project);
  const finished = new Set();
  const complaints = [];
  const visit = (folder, path) => {
    if (finished.has(folder)) return;
    for (const [target, { file, specifier }] of imports.get(folder) ?? []) {
      if (!path.includes(target)) visit(target, [...path, target]);
      else {
        const circle = [...path.slice(path.indexOf(target)), target].map((each) => each.slice(project.length + 1));
        complaints.push(`${file}: Importing '${specifier}' closes a circle of folders: ${circle.join(' → ')}.`);
      }
    }
    finished.add(folder);
  };
  for (const folder of [...imports.keys()].toSorted()) visit(folder, [folder]);
  return complaints;
}

/** Maps each folder to the folders that it imports, each with one such import. */
function importsBetweenFolders(project) {
  const imports = new Map();
  for (const file of sourceOf(project)) {
    const folder = dirname(file);
    if (!imports.has(folder)) imports.set(folder, new Map());
    for (const [, specifier] of readFileSync(join(ROOT, file), 'utf8').matchAll(RELATIVE_IMPORT)) {
      const target = dirname(join(folder, specifier));
      if (target !== folder) imports.get(folder).set(target, { file, specifier });
    }
  }
  return imports;
}
