import type { ReactElement } from 'react';
import { Admin, CustomRoutes, reactRouterProvider, Resource, type AuthProvider } from 'react-admin';
import { alerts } from '../alerts/index.js';
import { dataProvider } from '../api/data-provider.js';
import { approvals } from '../approvals/index.js';
import { calls } from '../calls/index.js';
import { servers } from '../servers/index.js';
import { SIGN_IN_PATH } from '../session/auth-provider.js';
import { SignInPage } from '../session/sign-in-page.js';
import { AccessDenied, Home, Loading, NotFound } from './fallback-pages.js';
import { Shell } from './shell.js';
import { darkTheme, lightTheme } from './theme.js';

const { Route } = reactRouterProvider;

interface Props {
  readonly authProvider: AuthProvider;
  readonly signInFailure: string | null;
}

export function Console({ authProvider, signInFailure }: Props): ReactElement {
  const signInPage = <SignInPage failure={signInFailure} />;
  return (
    <Admin
      authProvider={authProvider}
      dataProvider={dataProvider}
      disableTelemetry
      requireAuth
      lightTheme={lightTheme}
      darkTheme={darkTheme}
      layout={Shell}
      dashboard={Home}
      loginPage={signInPage}
      loading={Loading}
      catchAll={NotFound}
      accessDenied={AccessDenied}
    >
      <Resource {...servers} />
      <Resource {...approvals} />
      <Resource {...alerts} />
      <Resource {...calls} />
      <CustomRoutes noLayout>
        <Route path={SIGN_IN_PATH} element={signInPage} />
      </CustomRoutes>
    </Admin>
  );
}
