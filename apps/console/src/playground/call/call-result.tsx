import { Anchor, Badge, Text } from '@mantine/core';
import { Link } from 'react-router';
import { useTenant } from '../../api/session.ts';
import { CodeBlock } from '../../ui/code-block.tsx';
import { Panel } from '../../ui/panel.tsx';
import { textOf, type ToolResult } from './mcp.ts';

export function CallResult({ result }: { result: ToolResult }) {
  const { can, to } = useTenant();
  const { 'sluice/code': code, 'sluice/admission': id } = result._meta ?? {};
  const [color, verdict] = code ? ['orange', code] : result.isError ? ['red', 'The tool failed'] : ['green', 'OK'];
  return (
    <Panel title="Result" actions={<Badge color={color}>{verdict}</Badge>}>
      <CodeBlock label="Result text">{textOf(result) || 'No content.'}</CodeBlock>
      {result.structuredContent && (
        <CodeBlock label="Structured content">{JSON.stringify(result.structuredContent, null, 2)}</CodeBlock>
      )}
      {id && (
        <Text c="dimmed">
          Audit record{' '}
          {can('audit:read') ? (
            <Anchor component={Link} to={`${to('audit')}?id=${id}`}>
              {id}
            </Anchor>
          ) : (
            id
          )}
        </Text>
      )}
    </Panel>
  );
}
