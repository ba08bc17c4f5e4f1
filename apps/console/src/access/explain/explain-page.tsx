import { Alert, Autocomplete, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { CircleCheck, CircleX } from 'lucide-react';
import { useMemo, useState } from 'react';
import { rest } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { useList } from '../../api/use-list.ts';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { useUrlState } from '../../ui/use-url-state.ts';
import { AccessLink } from '../access-link.tsx';
import { AccessPage } from '../access-page.tsx';
import { useViewpoint, type Viewpoint, ViewpointPicker } from '../fields/viewpoint.tsx';

export default function ExplainPage() {
  const { path } = useTenant();
  const viewpoint = useViewpoint();
  const [linked, setLinked] = useUrlState('tool');
  // The field keeps its own state, since the address changes a moment after the keystroke, which would move the caret.
  const [typed, setTyped] = useState(linked);
  const [tool] = useDebouncedValue(typed.trim(), 250);
  const tools = useList('/v1/tenants/{tenant}/tools', { path }).data;
  const suggestions = useMemo(() => tools?.map((each) => `${each.server}/${each.tool}`), [tools]);
  const change = (value: string) => {
    setTyped(value);
    setLinked(value);
  };

  return (
    <AccessPage tab="explain">
      <Stack>
        <ViewpointPicker />
        <Autocomplete
          label="Tool"
          placeholder="server/tool, or the name that clients see"
          limit={8}
          data={suggestions}
          value={typed}
          onChange={change}
        />
        {viewpoint && tool ? (
          <Verdict viewpoint={viewpoint} tool={tool} />
        ) : (
          <Empty title="Why can't this principal use this tool?">Choose both, and see the rule that decides it.</Empty>
        )}
      </Stack>
    </AccessPage>
  );
}

function Verdict({ viewpoint, tool }: { viewpoint: Viewpoint; tool: string }) {
  const { path } = useTenant();
  const explanation = rest.useQuery('post', '/v1/tenants/{tenant}/previews/decision', {
    params: { path },
    body: { ...viewpoint, tool },
  });
  return (
    <Loaded query={explanation}>
      {({ allowed, reasons }) => (
        <Alert
          color={allowed ? 'green' : 'red'}
          icon={allowed ? <CircleCheck size={18} /> : <CircleX size={18} />}
          title={`${viewpoint.principal} ${allowed ? 'can' : "can't"} use ${tool}`}
        >
          {reasons.map(({ message, role }) => (
            <Text key={message}>
              {message} {role && <AccessLink tab="roles" name={role} label={`Open ${role}`} />}
            </Text>
          ))}
        </Alert>
      )}
    </Loaded>
  );
}
