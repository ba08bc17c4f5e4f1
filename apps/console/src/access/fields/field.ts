import type { FormErrors } from '@mantine/form';
import type { ReactNode } from 'react';

export interface FieldProps<Value> {
  readonly label: string;
  readonly description?: string;
  readonly value: Value | undefined;
  readonly onChange: (value: Value) => void;
  readonly error?: ReactNode;
}

/** The api reports an error at an item of a list, while one input holds the whole list. */
export function errorBelow(errors: FormErrors, field: string): ReactNode {
  return Object.entries(errors).find(([at]) => at === field || at.startsWith(`${field}.`))?.[1];
}

/** Some lists mean "any" when they are absent, and "none" when they are empty. */
export function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
