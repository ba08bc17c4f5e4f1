import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useTenant } from '../../api/session.ts';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { TABS } from '../access-page.tsx';
import type { Kind, NamedForm } from './kind.ts';
import { NamedEditor } from './named-editor.tsx';

interface NamedPageProps<Spec> {
  readonly kind: Kind<Spec>;
  readonly fields: (form: NamedForm<Spec>) => ReactNode;
  /** The aside stands beside the form. `saved` is the name of what is edited, unless it is new. */
  readonly aside?: (form: NamedForm<Spec>, saved: string | undefined) => ReactNode;
}

/** The page of one named thing, or of a new one at `_new`. */
export function NamedPage<Spec extends object>(props: NamedPageProps<Spec>) {
  const { kind } = props;
  const { tenant, to } = useTenant();
  const { name = '' } = useParams();
  const isNew = name === '_new';
  const tab = `${kind.noun}s` as const;
  const stored = useQuery({
    queryKey: ['draft', tenant, tab, name],
    async queryFn() {
      const { data, response } = await kind.read({ tenant, name });
      const spec = Object.fromEntries(
        Object.entries(data!).filter(([member]) => !kind.derived?.includes(member)),
      ) as Spec;
      return { name, spec, etag: response.headers.get('etag')! };
    },
    enabled: !isNew,
    // The spec is read once a visit: a newer ETag under an older draft would let it overwrite someone's change.
    staleTime: 'static',
    gcTime: 0,
  });

  return (
    <Page
      key={`${tenant}/${name}`}
      title={isNew ? `New ${kind.noun}` : name}
      parent={{ label: TABS[tab], to: to('access', tab) }}
    >
      {isNew ? (
        <NamedEditor {...props} />
      ) : (
        <Loaded query={stored}>{(data) => <NamedEditor {...props} stored={data} />}</Loaded>
      )}
    </Page>
  );
}
