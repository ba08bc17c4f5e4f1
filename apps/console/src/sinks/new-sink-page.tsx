import { useNavigate } from 'react-router';
import { useTenant } from '../api/session.ts';
import { Empty } from '../ui/empty.tsx';
import { Page } from '../ui/page.tsx';
import { SinkForm } from './sink-form.tsx';

export default function NewSinkPage() {
  const { to, can } = useTenant();
  const navigate = useNavigate();
  return (
    <Page title="Add a sink" parent={{ label: 'Sinks', to: to('sinks') }}>
      {can('sinks:write') && can('audit:read') ? (
        <SinkForm onSaved={({ name }) => navigate(to('sinks', name))} />
      ) : (
        <Empty title="This needs the permissions sinks:write and audit:read" />
      )}
    </Page>
  );
}
