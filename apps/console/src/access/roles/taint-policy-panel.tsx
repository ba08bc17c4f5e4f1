import { NativeSelect, NumberInput, SimpleGrid } from '@mantine/core';
import { Panel } from '../../ui/panel.tsx';
import type { NamedForm } from '../named/kind.ts';
import type { RoleSpec } from './role.ts';

const WRITES = [
  { value: '', label: 'Run as usual' },
  { value: 'approval', label: 'Need approval' },
  { value: 'deny', label: 'Are denied' },
];

export function TaintPolicyPanel({ form: { values, errors, setValues } }: { form: NamedForm<RoleSpec> }) {
  const rule = values.afterOutsideContent;
  const choose = (writes: string) =>
    setValues({
      afterOutsideContent:
        writes === 'approval' || writes === 'deny' ? { writes, minutes: rule?.minutes ?? 60 } : undefined,
    });
  return (
    <Panel
      title="After outside content"
      description="Once a holder has read from a server that is marked as outside content. The strictest of its roles counts."
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }}>
        <NativeSelect
          label="Writes"
          data={WRITES}
          value={rule?.writes ?? ''}
          onChange={({ target }) => choose(target.value)}
        />
        {rule && (
          <NumberInput
            label="For how many minutes"
            allowDecimal={false}
            allowNegative={false}
            value={rule.minutes || ''}
            error={errors['afterOutsideContent.minutes']}
            onChange={(minutes) => setValues({ afterOutsideContent: { ...rule, minutes: Number(minutes) } })}
          />
        )}
      </SimpleGrid>
    </Panel>
  );
}
