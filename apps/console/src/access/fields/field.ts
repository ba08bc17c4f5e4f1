import type { FormErrors } from '@mantine/form';
import type { ReactNode } from 'react';

export interface FieldProps<Value> {
  readonly label: string;
  readonly description?: string;
  readonly value: Value | undefined;
  readonly onChange: (value: Value) => void;
  readonly error?: ReactNode;
}

/** The api names an item of a list, and the input is the whole list's. */
export function errorBelow(errors: FormErrors, field: string): ReactNode {
  return Object.entries(errors).find(([at]) => at === field || at.startsWith(`${field}.`))?.[1];
}

/** For a list whose absence means "any", where an empty one would mean "none". */
export function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
