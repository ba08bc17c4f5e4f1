import { CodeBlock } from '../ui/code-block.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { useDefinition } from './use-definition.ts';

export function DefinitionBody({ id }: { id: string }) {
  return (
    <Loaded query={useDefinition(id)}>
      {({ kind, body }) => (
        <CodeBlock label="Definition">
          {kind === 'instructions' ? String(body.text) : JSON.stringify(body, null, 2)}
        </CodeBlock>
      )}
    </Loaded>
  );
}
