import { ModalsProvider } from '@mantine/modals';
import { Navigate, Outlet, useLocation } from 'react-router';
import { SessionContext, useSessionQuery } from '../api/session.ts';
import { Loaded } from '../ui/loaded.tsx';

/** A visitor who isn't signed in comes back to the same address afterwards. */
export function SignedIn() {
  const { pathname, search } = useLocation();
  const next = pathname === '/' ? '' : `?${new URLSearchParams({ next: pathname + search })}`;
  return (
    <Loaded query={useSessionQuery()}>
      {(session) =>
        session ? (
          <SessionContext value={session}>
            <ModalsProvider>
              <Outlet />
            </ModalsProvider>
          </SessionContext>
        ) : (
          <Navigate to={`/sign-in${next}`} replace />
        )
      }
    </Loaded>
  );
}
