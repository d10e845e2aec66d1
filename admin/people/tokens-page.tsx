import type { ReactElement } from 'react';
import { ClientsSection } from './clients-section.js';
import { PeopleFrame } from './people-frame.js';
import { TokensSection } from './tokens-section.js';

export function TokensPage(): ReactElement {
  return (
    <PeopleFrame>
      <TokensSection whose="everyone" />
      <ClientsSection whose="everyone" />
    </PeopleFrame>
  );
}
