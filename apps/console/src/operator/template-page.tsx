import { Button } from '@mantine/core';
import { useParams } from 'react-router';
import { api } from '../api/client.ts';
import { guarding, useTagged } from '../api/tagged.ts';
import { useDelete } from '../api/use-delete.ts';
import { confirm } from '../ui/dialogs.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { TemplateForm } from './template-form.tsx';

const LIST = '/operator/templates';

export default function TemplatePage() {
  const name = useParams().name!;
  const params = { path: { name } };
  const query = useTagged(['template', name], () => api.GET('/v1/templates/{name}', { params }));
  const remove = useDelete(() => api.DELETE('/v1/templates/{name}', { params, headers: guarding(query.data) }), {
    done: 'The template is deleted.',
    list: LIST,
  });
  const askToDelete = () =>
    confirm({
      title: `Delete ${name}?`,
      text: 'Tenants can no longer choose it. This is refused while a server uses it.',
      verb: 'Delete',
      onConfirm: remove.mutate,
    });
  return (
    <Page
      title={name}
      description="A change takes effect on its servers at once. A new command or new arguments take away their audited mark."
      parent={{ label: 'Templates', to: LIST }}
      actions={
        query.data && (
          <Button variant="default" c="red" loading={remove.isPending} onClick={askToDelete}>
            Delete
          </Button>
        )
      }
    >
      <Loaded query={query}>{(current) => <TemplateForm key={current.etag} current={current} />}</Loaded>
    </Page>
  );
}
