/** Resolves once it is written, since the process may exit at once and a pipe takes only so much at a time. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text.endsWith('\n') ? text : `${text}\n`, () => resolve()));
}
