import { Box, Code, Text } from '@mantine/core';
import type { Schemas } from '../api/client.ts';
import { Panel } from '../ui/panel.tsx';
import { VisibleText } from '../ui/visible-text.tsx';

/** The arguments are shown in full, with no box that scrolls, since nobody should approve what they can't see. */
export function ArgumentsPanel({ given }: { given: Schemas['ApprovalDetail']['exactArguments'] }) {
  return (
    <Panel title="Arguments" description={given && 'Exactly as the server gets them.'}>
      {!given?.length && <Text c="dimmed">{given ? 'The call has none.' : 'They were erased when this expired.'}</Text>}
      {given?.map(({ name, json }) => {
        const isText = json.startsWith('"');
        return (
          <Box key={name}>
            <Text fw={500} mb={4}>
              <VisibleText text={name} />{' '}
              <Text span c="dimmed" fw={400}>
                {isText ? 'text' : 'JSON'}
              </Text>
            </Text>
            <Code block>
              <VisibleText text={isText ? (JSON.parse(json) as string) : json} />
            </Code>
          </Box>
        );
      })}
    </Panel>
  );
}
