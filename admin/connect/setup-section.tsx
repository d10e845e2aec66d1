import { Alert, Box, Button, Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { IssuedToken } from '../../core/model/api.js';
import type { ClientSnippet, ConnectSnippets } from '../../core/model/client-configs.js';
import type { ListCost, UsableToolset } from '../../core/model/toolsets.js';
import { request, withQuery } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { CheckField } from '../components/check-field.js';
import { SelectField } from '../components/choice-fields.js';
import { CodeBlock } from '../components/code-block.js';
import { CopyButton } from '../components/copy-button.js';
import { countOf } from '../components/count.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Columns, Section } from '../components/section.js';
import { useDraft } from '../components/use-draft.js';

const EVERYTHING = '/mcp';
const PROOFS = { token: 'With a token', oauth: 'By signing in through the browser' };

const pathOf = ({ name }: UsableToolset): string => `/toolsets/${name}/mcp`;

function Snippet({
  snippet: { title, files, notes },
  text,
}: {
  snippet: ClientSnippet;
  text: string;
}): ReactElement {
  return (
    <>
      <Stack direction="row" sx={{ alignItems: 'center', justifyContent: 'space-between', mb: -1 }}>
        <Typography variant="h3">Add this to the settings of {title}</Typography>
        <CopyButton text={text} what="the settings" />
      </Stack>
      <CodeBlock>{text}</CodeBlock>
      <Typography
        component="div"
        variant="body2"
        color="textSecondary"
        sx={{ display: 'grid', gap: 0.5, overflowWrap: 'anywhere' }}
      >
        {files.map(({ system, path }) => (
          <div key={system + path}>
            {system}: <Literal>{path}</Literal>
          </div>
        ))}
        {notes.map((note) => (
          <div key={note}>{note}</div>
        ))}
      </Typography>
    </>
  );
}

export function SetupSection(): ReactElement {
  const [client, setClient] = useDraft<string>('client');
  const [path, setPath] = useState(EVERYTHING);
  const [wantsCompact, setCompact] = useState<boolean>();
  const [auth, setAuth] = useState<keyof typeof PROOFS>('token');
  const { data: toolsets = [] } = useRead<UsableToolset[]>('me/toolsets');
  const { data: everything } = useRead<ListCost>('me/list-cost');
  const toolset = toolsets.find((each) => pathOf(each) === path);
  const cost = toolset ?? everything;
  const compactByDefault = toolset?.compact ?? false;
  const isCompact = wantsCompact ?? compactByDefault;
  const mode = isCompact === compactByDefault ? undefined : isCompact ? 'compact' : 'full';
  const { data, error, isPending } = useRead<ConnectSnippets>(
    withQuery('connect', { path: withQuery(path, { mode }), auth }),
    { keep: true },
  );
  const snippet = data?.snippets.find((each) => each.client === client) ?? data?.snippets[0];
  const issue = useSend(() => request<IssuedToken>('POST', 'account/tokens', { name: snippet?.title }));
  const token = issue.data?.token;

  const endpoints = Object.fromEntries([
    [EVERYTHING, 'Every tool that you may use'],
    ...toolsets.map((each) => [pathOf(each), `The toolset ${each.name}`]),
  ]);
  return (
    <Section title="Set up your client">
      <LoadState error={error} isPending={isPending} />
      {data && snippet && (
        <Columns>
          <Stack sx={{ gap: 2.5 }}>
            <SelectField
              name="client"
              label="Your client"
              choices={Object.fromEntries(data.snippets.map((each) => [each.client, each.title]))}
              value={snippet.client}
              onChange={setClient}
            />
            <SelectField
              name="path"
              label="What it gets"
              choices={endpoints}
              value={path}
              onChange={setPath}
              helperText={
                cost &&
                `${toolset?.summary ? `${toolset.summary} · ` : ''}${countOf(cost.tools, 'tool')}, about ${countOf(isCompact ? cost.compactTokens : cost.fullTokens, 'token')} in each request`
              }
            />
            {cost && (cost.savedTokens > 0 || isCompact) && (
              <CheckField
                label="Compact: the model searches for tools, and is not sent them all"
                value={isCompact}
                onChange={setCompact}
              />
            )}
            <SelectField
              name="auth"
              label="How it proves who you are"
              choices={PROOFS}
              value={auth}
              onChange={setAuth}
            />
            {auth === 'token' && !token && (
              <Button
                variant="contained"
                disabled={issue.isPending}
                onClick={() => issue.send()}
                sx={{ alignSelf: 'flex-start' }}
              >
                Make a token and fill it in
              </Button>
            )}
            {issue.error && <Alert severity="error">{issue.error.message}</Alert>}
            {auth === 'token' && token && (
              <Alert severity="success">
                Your new token is in the settings. Copy them now, as it is never shown again.
              </Alert>
            )}
            <Box>
              <Typography variant="body2" color="textSecondary">
                Any other client takes this address
              </Typography>
              <Literal>{data.url}</Literal> <CopyButton text={data.url} what="the address" />
            </Box>
          </Stack>
          <Stack sx={{ gap: 2 }}>
            <Snippet
              snippet={snippet}
              text={
                token && data.tokenPlaceholder
                  ? snippet.text.replaceAll(data.tokenPlaceholder, token)
                  : snippet.text
              }
            />
          </Stack>
        </Columns>
      )}
    </Section>
  );
}
