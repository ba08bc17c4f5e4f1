import { Anchor, Button, Code } from '@mantine/core';
import { Link } from 'react-router';
import { useList } from '../api/use-list.ts';
import { DataTable } from '../ui/data-table.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';

export default function TemplatesPage() {
  return (
    <Page
      title="Templates"
      description="A command runs code on the host, so tenants can only choose among these."
      actions={
        <Button component={Link} to="/operator/templates/_new">
          Add a template
        </Button>
      }
    >
      <Loaded query={useList('/v1/templates', {})}>
        {(templates) => (
          <DataTable
            label="Templates"
            rows={templates}
            keyOf={({ name }) => name}
            empty={<Empty title="No templates yet">Until there is one, tenants can add servers only by URL.</Empty>}
            columns={[
              {
                title: 'Name',
                cell: ({ name }) => (
                  <Anchor component={Link} to={`/operator/templates/${name}`}>
                    {name}
                  </Anchor>
                ),
              },
              {
                title: 'Command',
                cell: ({ command, args }) => (
                  <Code style={{ overflowWrap: 'anywhere' }}>{[command, ...args].join(' ')}</Code>
                ),
              },
              { title: 'Description', wide: true, cell: ({ description }) => description },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
