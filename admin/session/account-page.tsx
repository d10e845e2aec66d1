import { Alert, Button, Link, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { LinkBase } from 'react-admin';
import type { Account } from '../../core/model/identity.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { Fact, Facts } from '../components/facts.js';
import { Field, Form } from '../components/form.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { Columns, Section } from '../components/section.js';

const EMPTY = { current: '', password: '', again: '' };

function PasswordSection({ isSet }: { isSet: boolean }): ReactElement {
  const [typed, setTyped] = useState(EMPTY);
  const [isSaved, setSaved] = useState(false);
  const { send, error, isPending } = useSend(
    async () => {
      setSaved(false);
      if (typed.password !== typed.again) throw new Error('The two new passwords differ.');
      await request('PUT', 'account/password', { current: typed.current, password: typed.password });
    },
    () => {
      setTyped(EMPTY);
      setSaved(true);
    },
  );
  const field = (name: keyof typeof EMPTY, label: string, helperText?: string): ReactElement => (
    <Field
      type="password"
      name={name}
      label={label}
      helperText={helperText}
      value={typed[name]}
      onChange={(text) => setTyped({ ...typed, [name]: text })}
      autoComplete={name === 'current' ? 'current-password' : 'new-password'}
    />
  );
  const save = (
    <Button type="submit" variant="contained" disabled={isPending}>
      {isSet ? 'Change password' : 'Set password'}
    </Button>
  );
  return (
    <Section title="Password">
      {!isSet && (
        <Typography color="textSecondary">With a password you can sign in without a link.</Typography>
      )}
      <Form onSubmit={send} error={error} actions={save}>
        {isSet && field('current', 'Current password')}
        {field('password', 'New password', 'At least 12 characters.')}
        {field('again', 'Once more')}
        {isSaved && (
          <Alert severity="success">Saved. You are signed out of the console everywhere else.</Alert>
        )}
      </Form>
    </Section>
  );
}

export function AccountPage(): ReactElement {
  const { data: account, error, isPending } = useRead<Account>('session');
  return (
    <Page title="Your account">
      <LoadState error={error} isPending={isPending} />
      {account && (
        <Columns>
          <Section title="Who you are">
            <Facts>
              <Fact label="Name">{account.name}</Fact>
              <Fact label="Roles">{[...account.roles, 'user'].join(', ')}</Fact>
              <Fact label="Groups">{account.groups.join(', ') || 'None'}</Fact>
            </Facts>
            <Typography color="textSecondary">
              Your tokens, clients and connections are under{' '}
              <Link component={LinkBase} to="/connect" underline="always">
                Connect
              </Link>
              .
            </Typography>
          </Section>
          {account.password !== 'none' && <PasswordSection isSet={account.password === 'set'} />}
        </Columns>
      )}
    </Page>
  );
}
