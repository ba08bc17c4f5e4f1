import { Button } from '@mantine/core';
import { Empty } from '../ui/empty.tsx';
import { Page } from '../ui/page.tsx';

export function Crashed() {
  return (
    <Page title="Something went wrong">
      <Empty title="This page could not be shown" action={<Button onClick={() => location.reload()}>Reload</Button>}>
        If Sluice was upgraded just now, reloading fetches the new console.
      </Empty>
    </Page>
  );
}
