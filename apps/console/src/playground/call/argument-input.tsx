import { Select, Textarea, TextInput } from '@mantine/core';
import { parse, type SchemaField } from './schema-fields.ts';

interface ArgumentInputProps {
  readonly field: SchemaField;
  readonly value: string;
  readonly error: string | undefined;
  readonly onChange: (value: string) => void;
}

function labelOf(choice: string): string {
  const value = parse(choice);
  return typeof value === 'string' && value ? value : choice;
}

export function ArgumentInput({ field, value, error, onChange }: ArgumentInputProps) {
  const { name, description, required, placeholder, kind, choices } = field;
  const shared = { label: name, description, withAsterisk: required, placeholder, error };
  if (kind === 'choice') {
    return (
      <Select
        {...shared}
        data={choices.map((choice) => ({ value: choice, label: labelOf(choice) }))}
        value={value || null}
        onChange={(choice) => onChange(choice ?? '')}
      />
    );
  }
  const typed = { value, onChange: ({ target }: { target: { value: string } }) => onChange(target.value) };
  if (kind === 'number') return <TextInput {...shared} {...typed} placeholder={placeholder ?? 'A number'} />;
  if (kind === 'text') return <Textarea {...shared} {...typed} autosize maxRows={8} />;
  return (
    <Textarea
      {...shared}
      {...typed}
      placeholder={placeholder ?? 'JSON'}
      autosize
      minRows={2}
      maxRows={12}
      spellCheck={false}
      styles={{ input: { fontFamily: 'monospace' } }}
    />
  );
}
