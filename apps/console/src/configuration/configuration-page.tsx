import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { api, BASE_URL } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { ConfigEditor, type Exported } from './config-editor.tsx';

export default function ConfigurationPage() {
  const { tenant } = useTenant();
  const query = useQuery({
    queryKey: ['configuration', tenant],
    async queryFn({ signal }): Promise<Exported> {
      const params = { path: { tenant }, query: { format: 'yaml' as const } };
      const { data, response } = await api.GET('/v1/tenants/{tenant}/config', { params, parseAs: 'text', signal });
      return { text: data ?? '', etag: response.headers.get('etag') ?? '*' };
    },
  });
  const href = `${BASE_URL}/v1/tenants/${tenant}/config?format=yaml`;
  const download = (
    <Button
      component="a"
      href={href}
      download={`${tenant}.yaml`}
      variant="default"
      leftSection={<Download size={14} />}
    >
      Download
    </Button>
  );
  return (
    <Page
      title="Configuration"
      description="The whole tenant as one document, which holds no secret."
      actions={download}
    >
      <Loaded query={query}>{(exported) => <ConfigEditor key={tenant} exported={exported} />}</Loaded>
    </Page>
  );
}
