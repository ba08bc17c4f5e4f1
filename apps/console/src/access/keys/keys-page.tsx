import { AccessPage } from '../access-page.tsx';
import { KeysTable } from './keys-table.tsx';

export default function KeysPage() {
  return (
    <AccessPage tab="keys" makes="key">
      <KeysTable />
    </AccessPage>
  );
}
