import { Button, Group, TextInput } from '@mantine/core';
import { useState } from 'react';
import { useUrlState } from '../ui/use-url-state.ts';

export function SearchBox() {
  const [query, setQuery] = useUrlState('q');
  const [typed, setTyped] = useState(query);
  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        setQuery(typed.trim());
      }}
    >
      <Group gap="xs" wrap="nowrap">
        <TextInput
          flex={1}
          aria-label="Search tools"
          placeholder="github create issue"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit" variant="default">
          Search
        </Button>
      </Group>
    </form>
  );
}
