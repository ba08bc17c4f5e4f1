// The least that a stdio server can be.
import { serveStdio, writeLine } from '../lib/serve-stdio.ts';

const ECHO = {
  name: 'echo',
  description: 'Says its text back.',
  inputSchema: { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] },
};

serveStdio([ECHO], ({ id, params }) =>
  writeLine({ id, result: { content: [{ type: 'text', text: params.arguments?.text }] } }),
);
