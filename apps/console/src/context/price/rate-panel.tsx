import { NativeSelect, NumberInput, SimpleGrid } from '@mantine/core';
import { Panel } from '../../ui/panel.tsx';
import { DAYS_PER_MONTH, type Rate } from './rate.ts';

const CURRENCIES = Intl.supportedValuesOf('currency');

export function RatePanel({ rate, onChange }: { rate: Rate; onChange: (rate: Rate) => void }) {
  const field = (name: Exclude<keyof Rate, 'currency'>) => ({
    value: rate[name],
    onChange: (value: number | string) => onChange({ ...rate, [name]: value }),
    allowNegative: false,
  });
  return (
    <Panel
      title="Your rate"
      description={`A client sends its list of tools with every request to the model. Replace these examples with your own figures, which stay in this browser. A month is ${DAYS_PER_MONTH} days.`}
    >
      <SimpleGrid cols={{ base: 2, md: 5 }} spacing="sm" style={{ alignItems: 'end' }}>
        <NumberInput label="Model requests a day" allowDecimal={false} thousandSeparator {...field('requestsPerDay')} />
        <NumberInput label="Price per million tokens" {...field('perMillion')} />
        <NumberInput label="Price when cached" {...field('cachedPerMillion')} />
        <NumberInput label="Cache hits, in percent" max={100} clampBehavior="strict" {...field('cacheHitPercent')} />
        <NativeSelect
          label="Currency"
          data={CURRENCIES}
          value={rate.currency}
          onChange={({ target }) => onChange({ ...rate, currency: target.value })}
        />
      </SimpleGrid>
    </Panel>
  );
}
