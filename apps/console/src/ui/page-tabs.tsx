import { Tabs, type TabsTabProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';

interface PageTabsProps extends Pick<TabsTabProps, 'px'> {
  readonly tab: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly addressOf: (tab: string) => string;
  readonly children: ReactNode;
}

export function PageTabs({ tab, labels, addressOf, px, children }: PageTabsProps) {
  const navigate = useNavigate();
  return (
    <Tabs value={tab} activateTabWithKeyboard={false} onChange={(next) => void navigate(addressOf(next!))}>
      <Tabs.List>
        {Object.entries(labels).map(([value, label]) => (
          <Tabs.Tab key={value} value={value} px={px}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      <Tabs.Panel value={tab} pt="md">
        {children}
      </Tabs.Panel>
    </Tabs>
  );
}
