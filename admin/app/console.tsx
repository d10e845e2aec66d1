import type { ReactElement } from 'react';
import { Admin, CustomRoutes, reactRouterProvider, Resource, type AuthProvider } from 'react-admin';
import { dataProvider } from '../api/data-provider.js';
import { SIGN_IN_PATH } from '../session/auth-provider.js';
import { ConsentPage } from '../session/consent-page.js';
import { account } from '../session/index.js';
import { SignInPage } from '../session/sign-in-page.js';
import type { Area } from './area.js';
import { NAVIGATION } from './areas.js';
import { AccessDenied, Home, Loading, NotFound } from './fallback-pages.js';
import { GuardedPage } from './guarded-page.js';
import { Shell } from './shell.js';
import { darkTheme, lightTheme } from './theme.js';

const { Route } = reactRouterProvider;

interface Props {
  readonly authProvider: AuthProvider;
  readonly signInFailure: string | null;
}

function resourceOf({ name, audience, pages }: Area): ReactElement {
  return (
    <Resource key={name} name={name}>
      <>
        {Object.entries(pages).map(([path, page]) => (
          <Route
            key={path}
            path={path}
            element={
              <GuardedPage
                key={`${name}/${path}`}
                address={`${name}/${path}`}
                page={page}
                audience={page.audience ?? audience}
              />
            }
          />
        ))}
        <Route path="*" element={<NotFound />} />
      </>
    </Resource>
  );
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
      {Object.values(NAVIGATION).flat().map(resourceOf)}
      {resourceOf(account)}
      <CustomRoutes noLayout>
        <Route path="/consent/:id" element={<ConsentPage />} />
        <Route path={SIGN_IN_PATH} element={signInPage} />
      </CustomRoutes>
    </Admin>
  );
}
