// Usage: npm run check:declarations -- FILE. Compiles the declarations of a catalog, {servers: [{name, tools}]}, strictly.
import { readFileSync } from 'node:fs';
import { declareTools, Definition, readListedTool, toolsOfServer } from '@sluice/catalog';
import { parseJson } from '@sluice/protocol';
import { countTokens } from '@sluice/tokens';
import { typeErrorsOf } from '../libs/domain/catalog/test/type-errors.ts';
import { median } from './lib/statistics.ts';

const NAME_LENGTH = 64;

const [file] = process.argv.slice(2);
if (!file) throw new Error('Give the catalog: npm run check:declarations -- FILE');
const { servers } = parseJson(readFileSync(file, 'utf8')) as { servers: { name: string; tools: unknown[] }[] };

const tools = servers.flatMap(({ name: server, tools: entries }) => {
  const definitions = entries.map(readListedTool).map((listed) => {
    if (typeof listed === 'string') throw new Error(`${server}: ${listed}`);
    return new Definition(listed.tool, listed.hash, listed.json);
  });
  return toolsOfServer({ server, audited: false, definitions, overrides: new Map() }, NAME_LENGTH);
});
const whole = declareTools(tools);
const singles = tools.map((tool) => declareTools([tool]));
// A check that passes everything proves nothing, so the first text must fail.
const [ofMisuse = [], ofWhole = [], ...ofSingles] = typeErrorsOf([`${whole}\ntools[''];`, whole, ...singles]);

for (const [index, errors] of ofSingles.entries()) if (errors[0]) console.error(`${tools[index]!.name}: ${errors[0]}`);
if (ofMisuse.length === 0) console.error('The compiler missed the use of a server that is not declared.');
const compiled = ofSingles.filter((errors) => errors.length === 0).length;
const typed = tools.filter(({ shown }) => shown.outputSchema).length;
console.log(`${compiled} of ${tools.length} tools compile alone, ${typed} with an output schema.`);
console.log(`All together compile with ${ofWhole.length} errors.`);

const asJson = tools.reduce((sum, { tokens }) => sum + tokens, 0);
const asDeclarations = countTokens(whole);
const ratio = median(tools.map(({ tokens }, index) => countTokens(singles[index]!) / tokens));
console.log(`Tokens: ${asDeclarations} as declarations, ${asJson} as JSON (${(asDeclarations / asJson).toFixed(2)}).`);
console.log(`For one tool alone, the median ratio is ${ratio.toFixed(2)}.`);
process.exitCode = compiled < tools.length || ofWhole.length > 0 || ofMisuse.length === 0 ? 1 : 0;
