import { useMatches } from '@mantine/core';
import { useParams } from 'react-router';
import type { NamedForm } from '../named/kind.ts';
import { NamedPage } from '../named/named-page.tsx';
import { RoleFields } from './role-fields.tsx';
import { RolePreview } from './role-preview.tsx';
import { ROLE, type RoleSpec } from './role.ts';

export default function RolePage() {
  const { name } = useParams();
  // With no room beside the form, the preview must still come before the Save button.
  const isWide = useMatches({ base: false, md: true });
  const preview = ({ values, setValues }: NamedForm<RoleSpec>) => (
    <RolePreview name={name === '_new' ? undefined : name} role={values} onGrants={(grants) => setValues({ grants })} />
  );
  return (
    <NamedPage
      kind={ROLE}
      fields={(form) => (
        <>
          <RoleFields form={form} />
          {!isWide && preview(form)}
        </>
      )}
      aside={isWide ? preview : undefined}
    />
  );
}
