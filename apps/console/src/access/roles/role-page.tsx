import { NamedPage } from '../named/named-page.tsx';
import { RoleFields } from './role-fields.tsx';
import { RolePreview } from './role-preview.tsx';
import { ROLE } from './role.ts';

export default function RolePage() {
  return (
    <NamedPage
      kind={ROLE}
      fields={(form) => <RoleFields form={form} />}
      aside={({ values: { name: _name, ...role } }, saved) => <RolePreview name={saved} role={role} />}
    />
  );
}
