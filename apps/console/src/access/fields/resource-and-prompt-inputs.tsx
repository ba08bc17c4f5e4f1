import { TagsInput } from '@mantine/core';
import type { FormErrors } from '@mantine/form';
import { errorBelow } from './field.ts';

interface Patterns {
  readonly resources?: string[];
  readonly prompts?: string[];
}

const FIELDS = [
  ['resources', 'Resources', 'server/URI, such as files/file:///docs/*'],
  ['prompts', 'Prompts', 'server/name, such as github/*'],
] as const;

export function ResourceAndPromptInputs({
  values,
  errors,
  onChange,
}: {
  values: Patterns;
  errors: FormErrors;
  onChange: (change: Patterns) => void;
}) {
  return FIELDS.map(([field, label, example]) => (
    <TagsInput
      key={field}
      label={label}
      placeholder={values[field]?.length ? undefined : example}
      value={values[field] ?? []}
      onChange={(patterns) => onChange({ [field]: patterns })}
      error={errorBelow(errors, field)}
    />
  ));
}
