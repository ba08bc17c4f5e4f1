import { Alert, Button, Checkbox, Fieldset, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { api, type Schemas } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useAct } from '../api/use-act.ts';
import { ProblemAlert } from '../ui/problem-alert.tsx';

interface Draft {
  name: string;
  description: string;
  /** Both lists follow the order of the parameters, because the form would take a dot in a name for a path. */
  texts: string[];
  shown: boolean[];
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

function textOf(value: unknown, parameter: Parameter): string {
  if (value === undefined) return '';
  return typeof value === 'string' && parameter?.type === 'string' ? value : JSON.stringify(value);
}

export function VariantForm({
  tool: { server, tool, shown },
  variant,
  onDone,
}: {
  tool: Schemas['ToolDetail'];
  variant?: Schemas['Variant'] | undefined;
  onDone: () => void;
}) {
  const { tenant } = useTenant();
  const parameters = Object.entries((shown.inputSchema as { properties?: Record<string, Parameter> }).properties ?? {});
  const before = new Map(Object.entries(variant?.frozen ?? {}));
  const gone = [...before].filter(([name]) => !parameters.some(([argument]) => argument === name));
  const form = useForm<Draft>({
    initialValues: {
      name: variant?.name ?? '',
      description: variant?.description ?? '',
      texts: parameters.map(([argument, parameter]) => textOf(before.get(argument), parameter)),
      shown: parameters.map(([argument]) => variant?.show?.includes(argument) ?? false),
    },
  });
  const save = useAct(
    ({ name, description, texts, shown: chosen }: Draft) => {
      const pinned = parameters.flatMap(([argument, parameter], index) =>
        texts[index] ? [[argument, valueOf(texts[index], parameter)] as const] : [],
      );
      const show = parameters.flatMap(([argument], index) => (texts[index] && chosen[index] ? [argument] : []));
      return api.PUT('/v1/tenants/{tenant}/servers/{server}/variants/{name}', {
        params: { path: { tenant, server, name } },
        headers: variant ? {} : { 'If-None-Match': '*' },
        body: {
          tool,
          frozen: Object.fromEntries(pinned),
          show: show.length > 0 ? show : undefined,
          description: description || undefined,
        },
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
          readOnly={variant !== undefined}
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
                ? "Callers can't change those that you fill in, and see a value only if you show it. Write anything but text as JSON."
                : 'This tool declares no arguments.'}
            </Text>
            {gone.length > 0 && (
              <Alert color="yellow">
                The tool no longer declares{' '}
                {gone.map(([name, value]) => `${name} (${JSON.stringify(value)})`).join(', ')}. Saving drops that, so
                freeze whatever has taken its place.
              </Alert>
            )}
            {parameters.map(([argument, parameter], index) => (
              <Stack key={argument} gap={6}>
                <TextInput
                  label={argument}
                  placeholder={typeof parameter?.type === 'string' ? parameter.type : undefined}
                  {...form.getInputProps(`texts.${index}`)}
                  error={form.errors[`frozen.${argument}`]}
                />
                {form.values.texts[index] && (
                  <Checkbox
                    size="xs"
                    label="Show this value to callers"
                    {...form.getInputProps(`shown.${index}`, { type: 'checkbox' })}
                  />
                )}
              </Stack>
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
