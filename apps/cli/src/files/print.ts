/** Resolves once it is written, since the process may exit at once and a pipe takes only so much at a time. */
export function print(text: string): Promise<void> {
  // A reader such as `head` may leave early, which is no fault.
  if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', unlessReaderLeft);
  return new Promise((resolve) => process.stdout.write(text.endsWith('\n') ? text : `${text}\n`, () => resolve()));
}

function unlessReaderLeft(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE') throw error;
}
