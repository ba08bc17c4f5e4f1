const RELATIVE = new Intl.RelativeTimeFormat('en', { numeric: 'auto', style: 'short' });
const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

export function Time({ value, otherwise = 'Never' }: { value: string | null | undefined; otherwise?: string }) {
  if (!value) return otherwise;
  const date = new Date(value);
  const seconds = (date.getTime() - Date.now()) / 1000;
  const unit = UNITS.find(([, length]) => Math.abs(seconds) >= length);
  return (
    <time dateTime={value} title={date.toLocaleString()} style={{ whiteSpace: 'nowrap' }}>
      {unit ? RELATIVE.format(Math.round(seconds / unit[1]), unit[0]) : 'just now'}
    </time>
  );
}
