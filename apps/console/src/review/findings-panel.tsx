import { Badge, Box, Group, Text } from '@mantine/core';
import { Panel } from '../ui/panel.tsx';
import { VisibleText } from '../ui/visible-text.tsx';
import type { Definition } from './definition-words.tsx';

const SEVERITIES = { high: ['red', 'High'], medium: ['orange', 'Medium'], low: ['gray', 'Low'] } as const;

export function FindingsPanel({ findings }: Pick<Definition, 'findings'>) {
  return (
    <Panel title="Findings">
      {findings.length === 0 && <Text c="dimmed">The scan found nothing. That is no proof, so read the text.</Text>}
      {findings.map(({ rule, severity, path, excerpt }, index) => (
        <Box key={index}>
          <Group gap="xs">
            <Badge color={SEVERITIES[severity][0]}>{SEVERITIES[severity][1]}</Badge>
            <Text fw={500}>{rule}</Text>
            <Text c="dimmed" ff="monospace" size="xs">
              <VisibleText text={path} />
            </Text>
          </Group>
          <Text mt={2}>
            <VisibleText text={excerpt} />
          </Text>
        </Box>
      ))}
    </Panel>
  );
}
