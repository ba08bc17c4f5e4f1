import { Badge, Box, Group, Table, Text } from '@mantine/core';
import { useVirtualizer } from '@tanstack/react-virtual';
import { memo, useRef } from 'react';
import { useTenant } from '../api/session.ts';
import { compact, whole } from '../ui/numbers.ts';
import { TextLink } from '../ui/text-link.tsx';
import { EffectBadge } from './effect-badge.tsx';
import type { ToolRow } from './tool-rows.ts';
import { ToolStatus } from './tool-status.tsx';
import { USAGE_DAYS } from './use-tool-usage.ts';

const ROW_PX = 56;
const HEAD = { c: 'dimmed', fw: 500 };

/** Draws only the rows in view and a few around them, which Tab can move on to. Two empty rows stand for the rest. */
export function ToolTable({ rows, withCalls }: { rows: readonly ToolRow[]; withCalls: boolean }) {
  const viewport = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => viewport.current,
    estimateSize: () => ROW_PX,
    overscan: 8,
  });
  const items = virtualizer.getVirtualItems();

  return (
    <Box
      ref={viewport}
      mah="max(20rem, 100dvh - 16rem)"
      tabIndex={0}
      role="group"
      aria-label="Tools"
      style={{ overflowY: 'auto', overflowAnchor: 'none' }}
    >
      <Table
        layout="fixed"
        stickyHeader
        highlightOnHover
        verticalSpacing={6}
        aria-label="Tools"
        aria-rowcount={rows.length + 1}
      >
        <Table.Thead>
          <Table.Tr aria-rowindex={1}>
            <Table.Th {...HEAD}>Tool</Table.Th>
            <Table.Th {...HEAD} w={104}>
              Effect
            </Table.Th>
            <Table.Th {...HEAD} w={190} visibleFrom="sm">
              Status
            </Table.Th>
            <Table.Th {...HEAD} w={72} ta="right">
              Tokens
            </Table.Th>
            {withCalls && (
              <Table.Th {...HEAD} w={116} ta="right" visibleFrom="sm">
                Calls, {USAGE_DAYS} days
              </Table.Th>
            )}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          <tr aria-hidden style={{ height: items[0]?.start ?? 0 }} />
          {items.map(({ index }) => (
            <Row key={index} index={index} row={rows[index]!} withCalls={withCalls} />
          ))}
          <tr aria-hidden style={{ height: virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0) }} />
        </Table.Tbody>
      </Table>
    </Box>
  );
}

const Row = memo(function Row({ row, index, withCalls }: { row: ToolRow; index: number; withCalls: boolean }) {
  const { to } = useTenant();
  const off = row.status === 'disabled';
  return (
    <Table.Tr aria-rowindex={index + 2} style={{ height: ROW_PX }}>
      <Table.Td>
        <TextLink
          to={to('tools', row.server, row.tool)}
          display="block"
          truncate
          fw={500}
          td={off ? 'line-through' : undefined}
        >
          {row.server}/{row.tool}
        </TextLink>
        <Text c="dimmed" size="xs" truncate>
          {row.description.slice(0, 300)}
        </Text>
      </Table.Td>
      <Table.Td>
        <EffectBadge effect={row.effect} />
      </Table.Td>
      <Table.Td visibleFrom="sm">
        <Group gap={6} wrap="nowrap">
          <ToolStatus status={row.status} />
          {row.variantOf && <Badge color="indigo">Variant</Badge>}
          {row.adviceCount > 0 && <Badge color="gray">Advice</Badge>}
        </Group>
      </Table.Td>
      <Table.Td ta="right">{whole(row.tokens)}</Table.Td>
      {withCalls && (
        <Table.Td ta="right" visibleFrom="sm">
          {compact(row.calls)}
        </Table.Td>
      )}
    </Table.Tr>
  );
});
