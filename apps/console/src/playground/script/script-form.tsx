import { Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { type SyntheticEvent, useState } from 'react';
import { useSession, useTenant } from '../../api/session.ts';
import { useAct } from '../../api/use-act.ts';
import { Panel } from '../../ui/panel.tsx';
import { ProblemAlert } from '../../ui/problem-alert.tsx';
import { callTool } from '../call/mcp.ts';
import { RUN_CODE } from '../call/my-tools.ts';
import { ScriptResult } from './script-result.tsx';

export function ScriptForm({ example }: { example: string }) {
  const { tenant } = useTenant();
  const { name: me } = useSession();
  // Once something is typed, choosing another tool no longer replaces it.
  const [draft, setDraft] = useState<string>();
  const code = draft ?? example;
  const run = useAct(() => callTool(tenant, RUN_CODE, JSON.stringify({ code })), { reads: true, inline: true });

  function submit(event: SyntheticEvent) {
    event.preventDefault();
    run.mutate();
  }

  const restore = code !== example && (
    <Button variant="default" size="xs" onClick={() => setDraft(undefined)}>
      Replace with the example
    </Button>
  );
  return (
    <Stack>
      <Panel title="Script" actions={restore}>
        <form onSubmit={submit}>
          <Stack gap="sm">
            <Textarea
              label="TypeScript"
              description="Top-level await works. Only what it prints comes back."
              autosize
              minRows={8}
              maxRows={24}
              spellCheck={false}
              autoCapitalize="off"
              styles={{ input: { fontFamily: 'monospace' } }}
              value={code}
              onChange={({ target }) => setDraft(target.value)}
            />
            <ProblemAlert error={run.error} />
            <Group>
              <Button type="submit" loading={run.isPending}>
                Run
              </Button>
              <Text c="dimmed">Its calls are real, as {me}.</Text>
            </Group>
          </Stack>
        </form>
      </Panel>
      <div aria-live="polite">{run.data && <ScriptResult result={run.data} />}</div>
    </Stack>
  );
}
