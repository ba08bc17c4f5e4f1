import ts from 'typescript';

const OPTIONS = { strict: true, noEmit: true, target: ts.ScriptTarget.ES2022, lib: ['lib.es2022.d.ts'], types: [] };

/** What `tsc --strict` says of each text. Each is a module, so none sees another's names. */
export function typeErrorsOf(texts: readonly string[]): string[][] {
  const files = new Map(texts.map((text, index) => [`/declared-${index}.ts`, `${text}\nexport {};`]));
  const host = ts.createCompilerHost(OPTIONS);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...files.keys()], OPTIONS, host);
  return [...files.keys()].map((path) => {
    const file = program.getSourceFile(path);
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)].map(
      ({ code, messageText }) => `TS${code}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`,
    );
  });
}
