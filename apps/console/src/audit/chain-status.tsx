import { Button, Code, Group, Stack, Text, Title } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useTenant } from '../api/session.ts';
import { nullIfMissing } from '../api/tagged.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { Empty } from '../ui/empty.tsx';
import { Facts } from '../ui/facts.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { whole } from '../ui/numbers.ts';
import { Time } from '../ui/time.tsx';
import { downloadUrl, readCheckpoint } from './log.ts';

export function ChainStatus() {
  const { tenant } = useTenant();
  const query = useQuery({
    queryKey: ['audit-checkpoint', tenant],
    queryFn: () => readCheckpoint(tenant).catch(nullIfMissing),
  });
  const log = `${tenant || 'operator'}-audit.ndjson`;
  const files = [
    ['checkpoint.json', downloadUrl(tenant, 'checkpoint')],
    ['key.pem', downloadUrl(tenant, 'key')],
    [log, downloadUrl(tenant, 'export')],
  ];
  return (
    <Loaded query={query}>
      {(checkpoint) =>
        checkpoint ? (
          <Stack>
            <Text>
              Each record holds the hash of the one before it, and a signed checkpoint vouches for all records up to its
              own.
            </Text>
            <Title order={3}>Newest checkpoint</Title>
            <Facts
              facts={{
                'Signed through': `Record ${whole(checkpoint.seq)}`,
                Signed: <Time value={checkpoint.time} />,
                'Key id': <Code>{checkpoint.keyId}</Code>,
                Hash: <Code>{checkpoint.hash}</Code>,
              }}
            />
            <Title order={3}>Check it yourself</Title>
            <Text>
              This page has not checked the chain. Download these in order, and run the command, which works offline.
            </Text>
            <Group gap="xs">
              {files.map(([name, href]) => (
                <Button key={name} component="a" href={href} download={name} variant="default" size="xs">
                  {name}
                </Button>
              ))}
            </Group>
            <CodeBlock label="Command">{`sluice audit verify ${log} --key key.pem --checkpoint checkpoint.json`}</CodeBlock>
            <Text c="dimmed">
              Keep the key and checkpoints where Sluice's operator cannot change them. Only an earlier copy shows a log
              that was cut short or written anew.
            </Text>
          </Stack>
        ) : (
          <Empty title="Nothing is signed yet">The first checkpoint comes with the first record.</Empty>
        )
      }
    </Loaded>
  );
}
