import { Button, Menu } from '@mantine/core';
import { Download } from 'lucide-react';
import { useTenant } from '../api/session.ts';
import type { Filters } from './filters.ts';
import { downloadUrl } from './log.ts';

export function ExportMenu({ filters }: { filters: Filters }) {
  const { tenant } = useTenant();
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button variant="default" leftSection={<Download size={14} />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          {Object.keys(filters).length > 0 ? 'All records that match the filters' : 'The whole log'}
        </Menu.Label>
        {['ndjson', 'csv'].map((format) => (
          <Menu.Item key={format} component="a" download href={downloadUrl(tenant, 'export', { ...filters, format })}>
            {format.toUpperCase()}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
