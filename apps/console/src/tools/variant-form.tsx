import { Button, Fieldset, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { api, type Schemas } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useAct } from '../api/use-act.ts';
import { ProblemAlert } from '../ui/problem-alert.tsx';

interface Draft {
  name: string;
  description: string;
  /** In the order of the parameters, whose names may hold dots. */
  texts: string[];
}

type Parameter = { type?: unknown; description?: unknown } | null;

/** Text that is no JSON goes as text, and the api says whether it fits the schema. */
function valueOf(text: string, parameter: Parameter): unknown {
  if (parameter?.type === 'string') return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function VariantForm({
  tool: { server, tool, shown },
  onDone,
}: {
  tool: Schemas['ToolDetail'];
  onDone: () => void;
}) {
  const { tenant } = useTenant();
  const parameters = Object.entries((shown.inputSchema as { properties?: Record<string, Parameter> }).properties ?? {});
  const form = useForm<Draft>({ initialValues: { name: '', description: '', texts: parameters.map(() => '') } });
  const save = useAct(
    ({ name, description, texts }: Draft) => {
      const frozen = parameters.flatMap(([argument, parameter], index) =>
        texts[index] ? [[argument, valueOf(texts[index], parameter)] as const] : [],
      );
      return api.PUT('/v1/tenants/{tenant}/servers/{server}/variants/{name}', {
        params: { path: { tenant, server, name } },
        headers: { 'If-None-Match': '*' },
        body: { tool, frozen: Object.fromEntries(frozen), description: description || undefined },
      });
    },
    { form, done: 'Variant saved', onDone },
  );

  return (
    <form onSubmit={form.onSubmit((draft) => save.mutate(draft))}>
      <Stack>
        <TextInput
          label="Name"
          description="Lowercase letters, digits, hyphens and underscores."
          required
          data-autofocus
          {...form.getInputProps('name')}
        />
        <Textarea
          label="Description"
          description="Leave it empty to keep the tool's."
          {...form.getInputProps('description')}
        />
        <Fieldset legend="Frozen arguments">
          <Stack gap="xs">
            <Text c="dimmed">
              {parameters.length > 0
                ? 'Callers can neither see nor change those that you fill in. Write anything but text as JSON.'
                : 'This tool declares no arguments.'}
            </Text>
            {parameters.map(([argument, parameter], index) => (
              <TextInput
                key={argument}
                label={argument}
                placeholder={typeof parameter?.type === 'string' ? parameter.type : undefined}
                {...form.getInputProps(`texts.${index}`)}
                error={form.errors[`frozen.${argument}`]}
              />
            ))}
          </Stack>
        </Fieldset>
        <ProblemAlert error={save.error} />
        <Button type="submit" ml="auto" loading={save.isPending}>
          Save
        </Button>
      </Stack>
    </form>
  );
}
