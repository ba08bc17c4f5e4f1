import { Badge, Text } from '@mantine/core';
import { useTenant } from '../../api/session.ts';
import { RecordLink } from '../../audit/record-link.tsx';
import { CodeBlock } from '../../ui/code-block.tsx';
import { Panel } from '../../ui/panel.tsx';
import { textOf, type ToolResult } from './mcp.ts';

export function CallResult({ result }: { result: ToolResult }) {
  const { can } = useTenant();
  const { 'sluice/code': code, 'sluice/admission': id } = result._meta ?? {};
  const [color, verdict] = code ? ['orange', code] : result.isError ? ['red', 'The tool failed'] : ['green', 'OK'];
  return (
    <Panel title="Result" actions={<Badge color={color}>{verdict}</Badge>}>
      <CodeBlock label="Result text">{textOf(result) || 'No content.'}</CodeBlock>
      {result.structuredContent && (
        <CodeBlock label="Structured content">{JSON.stringify(result.structuredContent, null, 2)}</CodeBlock>
      )}
      {id && <Text c="dimmed">Audit record {can('audit:read') ? <RecordLink id={id} /> : id}</Text>}
    </Panel>
  );
}
