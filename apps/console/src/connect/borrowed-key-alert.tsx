import { Alert } from '@mantine/core';
import { useLocation, useParams } from 'react-router';

import { TextLink } from '../ui/text-link.tsx';

/** Whatever a person lets in while signed in with such a key is as closed to their accounts as the key is. */
export function BorrowedKeyAlert() {
  const { tenant = '' } = useParams();
  const { pathname, search } = useLocation();
  return (
    <Alert color="yellow" title="You signed in with a key that someone else made">
      A client that you connect this way can’t use your personal accounts. For those,{' '}
      <TextLink to={`/sign-in?${new URLSearchParams({ tenant, next: pathname + search })}`}>
        sign in with your password or by single sign-on
      </TextLink>
      . If you have neither, ask an administrator for an invitation.
    </Alert>
  );
}
