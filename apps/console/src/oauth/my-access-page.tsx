import { Page } from '../ui/page.tsx';
import { GrantsPanel } from './grants-panel.tsx';
import { OwnKeysPanel } from './own-keys-panel.tsx';

export default function MyAccessPage() {
  return (
    <Page title="My access" description="What may act in your name.">
      <GrantsPanel whose="own" />
      <OwnKeysPanel />
    </Page>
  );
}
