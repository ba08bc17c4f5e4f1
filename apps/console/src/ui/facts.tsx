import { Box, Text } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';

/** Shows labelled values, and leaves out any that is null or undefined. */
export function Facts({ facts }: { facts: Readonly<Record<string, ReactNode>> }) {
  return (
    <Box
      component="dl"
      m={0}
      display="grid"
      style={{ gridTemplateColumns: 'fit-content(40%) minmax(0, 1fr)', gap: '6px 24px' }}
    >
      {Object.entries(facts)
        .filter(([, value]) => value != null)
        .map(([label, value]) => (
          <Fragment key={label}>
            <Text component="dt" c="dimmed">
              {label}
            </Text>
            <Text component="dd">{value}</Text>
          </Fragment>
        ))}
    </Box>
  );
}
