import { Button, Menu, useMantineColorScheme } from '@mantine/core';
import { BookOpen, Check, ChevronDown, LogOut } from 'lucide-react';
import { api, BASE_URL } from '../api/client.ts';
import { useSession } from '../api/session.ts';
import { useAct } from '../api/use-act.ts';
import { PasswordMenuItem } from '../sign-in/password-menu-item.tsx';

const SCHEMES = [
  ['auto', 'As the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
] as const;

export function AccountMenu() {
  const { name, kind, tenant } = useSession();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  // Signing out loads a new page, so that nothing that was fetched stays in memory.
  const signOut = useAct(() => api.DELETE('/v1/session'), {
    reads: true,
    onDone: () => location.assign(`${BASE_URL}/sign-in`),
  });

  return (
    <Menu position="bottom-end" width={200}>
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          size="compact-sm"
          ml="auto"
          flex="none"
          rightSection={<ChevronDown size={14} />}
        >
          {name}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {SCHEMES.map(([scheme, label]) => (
          <Menu.Item
            key={scheme}
            onClick={() => setColorScheme(scheme)}
            leftSection={<Check size={14} opacity={scheme === colorScheme ? 1 : 0} />}
          >
            {label}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item component="a" href={`${BASE_URL}/docs`} target="_blank" leftSection={<BookOpen size={14} />}>
          REST reference
        </Menu.Item>
        {kind === 'user' && tenant && <PasswordMenuItem tenant={tenant} />}
        <Menu.Item onClick={() => signOut.mutate()} leftSection={<LogOut size={14} />}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
