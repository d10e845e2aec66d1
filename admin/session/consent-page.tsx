import { Alert, Button, Link, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { Authenticated, useGetIdentity, useLogout, useParams } from 'react-admin';
import type { AuthorizationRequest } from '../../core/model/identity.js';
import { hasStatus, request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { Fact, Facts } from '../components/facts.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { LoneCard } from './lone-card.js';

const THIS_COMPUTER = ['localhost', '127.0.0.1', '[::1]'];

function Reach({ endpoint }: Pick<AuthorizationRequest, 'endpoint'>): ReactElement {
  const [, kind, name] = /^\/(server|toolset)s\/([^/]+)/.exec(endpoint) ?? [];
  if (name === undefined) return <>Every server that you may use</>;
  return (
    <>
      Only the {kind} <Literal>{name}</Literal>
    </>
  );
}

/** Who gets the access. Unlike the client's name, this cannot be made up. */
function Receiver({ redirectUri }: Pick<AuthorizationRequest, 'redirectUri'>): ReactElement {
  const { protocol, hostname, host } = new URL(redirectUri);
  const isWeb = protocol === 'http:' || protocol === 'https:';
  return (
    <>
      {isWeb && !THIS_COMPUTER.includes(hostname) ? 'The website' : 'A program on this computer, at'}{' '}
      <Literal>{isWeb ? host : redirectUri}</Literal>
    </>
  );
}

function Question({ id }: { id: string }): ReactElement {
  const path = `authorizations/${encodeURIComponent(id)}`;
  const { identity } = useGetIdentity();
  const logout = useLogout();
  const decision = useSend(
    (allow: boolean) => request<{ location: string }>('POST', `${path}/decision`, { allow }),
    ({ location }) => window.location.assign(location),
  );
  const {
    data: asked,
    error,
    isPending,
  } = useRead<AuthorizationRequest>(decision.data ? null : `${path}/request`);

  // A client with a scheme of its own leaves this page open.
  if (decision.data) {
    return (
      <LoneCard title="Back to your client">
        <Typography color="textSecondary">
          Your answer is on its way there. You can then close this page.
        </Typography>
      </LoneCard>
    );
  }
  if (!asked) {
    return (
      <LoneCard title="Connect a client">
        {hasStatus(error, 404) ? (
          <Alert severity="warning">{error?.message}</Alert>
        ) : (
          <LoadState error={error} isPending={isPending} />
        )}
      </LoneCard>
    );
  }
  return (
    <LoneCard title="Let this client act as you?">
      <Typography color="textSecondary">
        It can then call tools in your name. Policy still applies, and every call is recorded.
      </Typography>
      <Facts>
        <Fact label="Client">
          <Literal>{asked.client}</Literal>
        </Fact>
        <Fact label="Published by">{asked.publisher && <Literal>{asked.publisher}</Literal>}</Fact>
        <Fact label="Access goes to">
          <Receiver {...asked} />
        </Fact>
        <Fact label="Reaches">
          <Reach {...asked} />
        </Fact>
        <Fact label="Lasts">{asked.days === 1 ? 'A day' : `${asked.days} days`}, or until you revoke it</Fact>
        <Fact label="Acts as">
          {identity?.fullName}{' '}
          <Link component="button" onClick={() => void logout()} sx={{ verticalAlign: 'baseline', ml: 0.5 }}>
            Not you?
          </Link>
        </Fact>
      </Facts>
      <Alert severity={asked.publisher ? 'info' : 'warning'}>
        {asked.publisher === null && 'The client chose this name itself, and nobody has checked it. '}
        Allow it only if you have just asked your own client to connect.
      </Alert>
      {decision.error && <Alert severity="error">{decision.error.message}</Alert>}
      <Stack direction="row" sx={{ gap: 1 }}>
        <Button
          variant="outlined"
          fullWidth
          disabled={decision.isPending}
          onClick={() => decision.send(false)}
        >
          Refuse
        </Button>
        <Button
          variant="contained"
          fullWidth
          disabled={decision.isPending}
          onClick={() => decision.send(true)}
        >
          Allow
        </Button>
      </Stack>
    </LoneCard>
  );
}

export function ConsentPage(): ReactElement {
  const { id } = useParams<{ id: string }>();
  return (
    <Authenticated>
      <Question key={id} id={id} />
    </Authenticated>
  );
}
