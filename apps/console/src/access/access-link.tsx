import { Text } from '@mantine/core';
import { useTenant } from '../api/session.ts';
import { TextLink } from '../ui/text-link.tsx';
import type { Tab } from './access-page.tsx';

export function AccessLink({ tab, name, label = name }: { tab: Tab; name: string; label?: string }) {
  const { to } = useTenant();
  return (
    <TextLink to={to('access', tab, name)} fw={500}>
      {label}
    </TextLink>
  );
}

export function DescribedLink({ tab, name, description }: { tab: Tab; name: string; description?: string }) {
  return (
    <>
      <AccessLink tab={tab} name={name} />
      <Text c="dimmed" lineClamp={1}>
        {description}
      </Text>
    </>
  );
}
