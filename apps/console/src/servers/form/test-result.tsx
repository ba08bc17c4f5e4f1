import { Alert, Box, Button, Group, Stack, Text } from '@mantine/core';
import { useState } from 'react';
import type { Schemas } from '../../api/client.ts';
import { EffectBadge } from '../../tools/effect-badge.tsx';
import { CodeBlock } from '../../ui/code-block.tsx';
import { counted, duration, whole } from '../../ui/numbers.ts';
import { Panel } from '../../ui/panel.tsx';
import { TRANSPORTS } from '../server-words.tsx';

const STEP = 200;

export function TestResult({
  result: { failure, tools, warnings, transport, protocolVersion, durationMs },
}: {
  result: Schemas['ConnectionTest'];
}) {
  const [shown, setShown] = useState(STEP);
  if (failure) {
    return (
      <Alert color="red" title="The test failed">
        <Text mb="xs">{failure.explanation}</Text>
        <CodeBlock label="What happened">{failure.detail}</CodeBlock>
      </Alert>
    );
  }

  return (
    <Panel
      title={`Connected, and found ${counted(tools.length, 'tool')}`}
      description={`${TRANSPORTS[transport!]}, revision ${protocolVersion}, in ${duration(durationMs)}. Models will read these descriptions as they stand.`}
    >
      <Stack
        gap="sm"
        mah={420}
        tabIndex={0}
        role="group"
        aria-label="Tools found"
        aria-live="off"
        style={{ overflowY: 'auto', overflowWrap: 'anywhere' }}
      >
        {warnings.map((warning) => (
          <Text key={warning} c="yellow">
            {warning}
          </Text>
        ))}
        {tools.slice(0, shown).map(({ tool, description, effect }) => (
          <Box key={tool}>
            <Group gap="xs">
              <Text fw={600}>{tool}</Text>
              <EffectBadge effect={effect} />
            </Group>
            <Text style={{ whiteSpace: 'pre-wrap' }}>{description || 'No description.'}</Text>
          </Box>
        ))}
      </Stack>
      {tools.length > shown && (
        <Button variant="default" size="xs" mr="auto" onClick={() => setShown(shown + STEP)}>
          Show more ({whole(tools.length - shown)} left)
        </Button>
      )}
    </Panel>
  );
}
