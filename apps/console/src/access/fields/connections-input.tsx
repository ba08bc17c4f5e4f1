import { Checkbox, TagsInput } from '@mantine/core';
import type { FieldProps } from './field.ts';

/** With no list every shared connection may be used, and with an empty one none. */
export function ConnectionsInput({ label, value, onChange, error }: FieldProps<string[] | undefined>) {
  return (
    <>
      <Checkbox
        label={label}
        checked={value !== undefined}
        onChange={({ target }) => onChange(target.checked ? [] : undefined)}
      />
      {value && (
        <TagsInput
          label="Shared connections"
          description="By name. With none listed, holders can use only accounts of their own."
          value={value}
          onChange={onChange}
          error={error}
        />
      )}
    </>
  );
}
