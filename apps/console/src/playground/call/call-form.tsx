import { Button, Group, Stack, Switch, Text, Textarea } from '@mantine/core';
import { type SyntheticEvent, useState } from 'react';
import { useSession, useTenant } from '../../api/session.ts';
import { useAct } from '../../api/use-act.ts';
import { confirm } from '../../ui/dialogs.tsx';
import { Panel } from '../../ui/panel.tsx';
import { ProblemAlert } from '../../ui/problem-alert.tsx';
import { ArgumentInput } from './argument-input.tsx';
import { CallResult } from './call-result.tsx';
import { callTool, type ToolDefinition } from './mcp.ts';
import { argumentsOf, type Entries, faultOf, fieldsOf, isObject, parse } from './schema-fields.ts';

export function CallForm({ tool }: { tool: ToolDefinition }) {
  const { tenant } = useTenant();
  const { name: me } = useSession();
  const fields = fieldsOf(tool.inputSchema);
  const [entries, setEntries] = useState<Entries>(new Map());
  const [raw, setRaw] = useState<string>();
  const [tried, setTried] = useState(false);
  const call = useAct((args: string) => callTool(tenant, tool.name, args), { reads: true, inline: true });
  const isSound =
    raw === undefined ? fields.every((field) => !faultOf(field, entries.get(field.name))) : isObject(parse(raw));

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    setTried(true);
    if (!isSound) return;
    const onConfirm = () => call.mutate(raw ?? argumentsOf(fields, entries));
    if (!tool.annotations?.destructiveHint || tool.annotations.readOnlyHint) onConfirm();
    else
      confirm({
        title: `Call ${tool.name}?`,
        text: 'This tool is marked destructive, and the call is real.',
        verb: 'Call it',
        onConfirm,
      });
  }

  return (
    <Stack>
      <Panel
        title={tool.name}
        actions={
          <Switch
            label="Raw JSON"
            checked={raw !== undefined}
            onChange={({ target }) => setRaw(target.checked ? argumentsOf(fields, entries) : undefined)}
          />
        }
      >
        {tool.description && (
          <Text c="dimmed" mah={160} tabIndex={0} style={{ whiteSpace: 'pre-wrap', overflowY: 'auto' }}>
            {tool.description}
          </Text>
        )}
        <form onSubmit={submit}>
          <Stack gap="sm">
            {raw === undefined ? (
              fields.map((field) => (
                <ArgumentInput
                  key={field.name}
                  field={field}
                  value={entries.get(field.name) ?? ''}
                  error={tried ? faultOf(field, entries.get(field.name)) : undefined}
                  onChange={(value) => setEntries(new Map(entries).set(field.name, value))}
                />
              ))
            ) : (
              <Textarea
                label="Arguments"
                description="Changes here don't go back into the form."
                autosize
                minRows={5}
                maxRows={20}
                spellCheck={false}
                styles={{ input: { fontFamily: 'monospace' } }}
                value={raw}
                error={tried && !isSound && 'Write a JSON object.'}
                onChange={({ target }) => setRaw(target.value)}
              />
            )}
            <ProblemAlert error={call.error} />
            <Group>
              <Button type="submit" loading={call.isPending}>
                Call
              </Button>
              <Text c="dimmed">For real, as {me}.</Text>
            </Group>
          </Stack>
        </form>
      </Panel>
      <div aria-live="polite">{call.data && <CallResult result={call.data} />}</div>
    </Stack>
  );
}
