import { Button, CloseButton, Group, Input, NativeSelect, Stack, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';

export type NamePair = [theirs: string, ours: string];

interface NamePairsProps {
  readonly label: string;
  readonly description: string;
  readonly words: { theirs: string; ours: string; add: string };
  readonly choices: readonly string[];
  readonly value?: readonly NamePair[];
  readonly error?: ReactNode;
  readonly onChange: (pairs: NamePair[]) => void;
}

/** Rows that each give one of the tenant's names for one of an issuer's. */
export function NamePairs({ label, description, words, choices, value = [], error, onChange }: NamePairsProps) {
  return (
    <Input.Wrapper label={label} description={description} error={error} labelElement="div">
      <Stack gap="xs" my="xs">
        {value.map(([theirs, ours], index) => (
          <Group key={index} gap="xs" wrap="nowrap">
            <TextInput
              flex={1}
              required
              aria-label={`${words.theirs} ${index + 1}`}
              placeholder={words.theirs}
              value={theirs}
              onChange={({ target }) => onChange(value.with(index, [target.value, ours]))}
            />
            <NativeSelect
              flex={1}
              required
              aria-label={`${words.ours} ${index + 1}`}
              data={[...new Set([ours, ...choices])]}
              value={ours}
              onChange={({ target }) => onChange(value.with(index, [theirs, target.value]))}
            />
            <CloseButton aria-label={`Remove row ${index + 1}`} onClick={() => onChange(value.toSpliced(index, 1))} />
          </Group>
        ))}
        <Button variant="default" size="xs" mr="auto" onClick={() => onChange([...value, ['', '']])}>
          {words.add}
        </Button>
      </Stack>
    </Input.Wrapper>
  );
}
