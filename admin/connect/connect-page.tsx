import { Stack } from '@mui/material';
import type { ReactElement } from 'react';
import { Page } from '../components/page.js';
import { Columns } from '../components/section.js';
import { ClientsSection } from '../people/clients-section.js';
import { TokensSection } from '../people/tokens-section.js';
import { AccountsSection } from './accounts-section.js';
import { OwnCallsSection, WaitingSection } from './own-calls.js';
import { SetupSection } from './setup-section.js';

export function ConnectPage(): ReactElement {
  return (
    <Page
      title="Connect"
      summary="Point your MCP client at this gateway, and see what it has done in your name."
    >
      <AccountsSection />
      <WaitingSection />
      <SetupSection />
      <Columns>
        <Stack sx={{ gap: 2.5 }}>
          <TokensSection whose="own" />
          <ClientsSection whose="own" />
        </Stack>
        <Stack>
          <OwnCallsSection />
        </Stack>
      </Columns>
    </Page>
  );
}
