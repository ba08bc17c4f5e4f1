import { messageOf } from '@sluice/contracts';
import { visible } from '@sluice/definition-scan';
import { asArray, asObject, asString, indentedJson, type JsonObject } from '@sluice/protocol';
import { LinkFailure } from '../link/link-failure.ts';

/** Removes control characters, so that a server's text can't drive the terminal. Line breaks and tabs stay. */
export function forTerminal(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, visible);
}

export function textOfResult({ content, structuredContent }: JsonObject): string {
  const blocks = asArray(content).map(asObject).map(textOfBlock);
  return blocks.length === 0 && structuredContent !== undefined ? indentedJson(structuredContent) : blocks.join('\n');
}

function textOfBlock(block: JsonObject): string {
  const { text, mimeType, uri } = { ...block, ...asObject(block.resource) };
  return asString(text) ?? `[${[block.type, mimeType, uri].flatMap((word) => asString(word) ?? []).join(' ')}]`;
}

export function codeOfResult({ _meta }: JsonObject): string | undefined {
  return asString(asObject(_meta)['sluice/code']);
}

/** Exits with 0 for a yes, 1 for a no, and 2 if there was no answer. */
export async function exitBy(succeeds: () => Promise<boolean>): Promise<void> {
  try {
    process.exitCode = (await succeeds()) ? 0 : 1;
  } catch (error) {
    console.error(`sluice: ${forTerminal(messageOf(error))}`);
    // Too narrow a scope is the one refusal that comes as an HTTP status.
    process.exitCode = error instanceof LinkFailure && error.status === 403 ? 1 : 2;
  }
}
