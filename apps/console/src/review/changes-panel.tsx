import { useMemo } from 'react';
import type { Schemas } from '../api/client.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import { compareFields } from './compare-fields.ts';
import { FieldList } from './field-list.tsx';
import { useDefinition } from './use-definition.ts';

export function ChangesPanel({ definition: { body, replaces } }: { definition: Schemas['DefinitionDetail'] }) {
  return replaces ? <AgainstApproved id={replaces} body={body} /> : <Whole body={body} />;
}

function Whole({ body }: { body: object }) {
  const { same } = useMemo(() => compareFields(body, body), [body]);
  return (
    <Panel title="What a model reads">
      <FieldList fields={same} />
    </Panel>
  );
}

function AgainstApproved({ id, body }: { id: string; body: object }) {
  return <Loaded query={useDefinition(id)}>{(approved) => <Comparison approved={approved.body} body={body} />}</Loaded>;
}

function Comparison({ approved, body }: { approved: object; body: object }) {
  const { changed, same } = useMemo(() => compareFields(approved, body), [approved, body]);
  return (
    <>
      <Panel
        title="Changes"
        description="Against the approved version. New words are underlined, and old ones struck out."
      >
        <FieldList fields={changed} />
      </Panel>
      {same.length > 0 && (
        <Panel title="Unchanged">
          <FieldList fields={same} />
        </Panel>
      )}
    </>
  );
}
