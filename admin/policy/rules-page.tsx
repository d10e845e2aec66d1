import { Alert, Button, Card, Skeleton, Stack, Typography } from '@mui/material';
import { lazy, Suspense, useState, type ReactElement } from 'react';
import { request } from '../api/request.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { countOf } from '../components/count.js';
import { LoadState } from '../components/load-state.js';
import { ManagedNotice } from '../components/managed-notice.js';
import { Section } from '../components/section.js';
import { Segments } from '../components/segments.js';
import { ConflictSection } from './conflict-section.js';
import { PolicyFrame } from './policy-frame.js';
import { Review } from './review.js';
import { RuleList } from './rule-list.js';
import { useActivePolicy, useCheck, usePolicyDraft, type ActivePolicy } from './use-policy.js';

const YamlEditor = lazy(async () => ({ default: (await import('./yaml-editor.js')).YamlEditor }));

const VIEWS = { form: { label: 'Form' }, yaml: { label: 'YAML' } };
const NO_PROBLEMS: readonly never[] = [];

export function RulesPage(): ReactElement {
  const { data: active, error, isPending } = useActivePolicy();
  return (
    <PolicyFrame>
      <LoadState error={error} isPending={isPending} />
      {active && <Workbench active={active} />}
    </PolicyFrame>
  );
}

/** The form and the YAML both edit one draft, which applies only once it is reviewed and saved. */
function Workbench({ active }: { active: ActivePolicy }): ReactElement {
  const mayEdit = useIsAmong(ADMINS) && active.managedBy === 'api';
  const [kept, setDraft] = usePolicyDraft();
  const draft = mayEdit ? kept : null;
  const text = draft?.text ?? active.text;
  const check = useCheck(text);
  const [view, setView] = useState<keyof typeof VIEWS>('form');
  const [isReviewing, setReviewing] = useState(false);
  const [savedAs, setSavedAs] = useState<number | null>(null);

  function edit(next: string): void {
    const base = draft?.base ?? { version: active.version, text: active.text };
    setDraft(next === base.text ? null : { text: next, base });
    setSavedAs(null);
  }

  const conflict = draft && draft.base.version !== active.version && (
    <ConflictSection draft={draft} active={active} onResolved={setDraft} />
  );
  if (draft && isReviewing) {
    return (
      <>
        {conflict}
        <Review
          before={draft.base}
          text={text}
          verb="Save and apply"
          save={(comment) => request('PUT', 'policy', { text, comment, baseVersion: draft.base.version })}
          onSaved={({ version }) => {
            setDraft(null);
            setReviewing(false);
            setSavedAs(version);
          }}
          onCancel={() => setReviewing(false)}
        />
      </>
    );
  }

  const problems = check.data?.problems ?? NO_PROBLEMS;
  const views = <Segments label="View" choices={VIEWS} value={view} onChange={setView} />;
  return (
    <>
      {active.managedBy === 'config' && <ManagedNotice what="The policy" />}
      {savedAs !== null && <Alert severity="success">Version {savedAs} is saved, and applies now.</Alert>}
      {conflict}
      <Section title={draft ? 'Your draft' : `Version ${active.version}, in force`} action={views}>
        <LoadState error={check.error} isPending={check.isPending && view === 'form'} />
        {view === 'yaml' && (
          <Suspense fallback={<Skeleton variant="rounded" height={320} />}>
            <YamlEditor
              text={text}
              problems={check.isCurrent ? problems : undefined}
              onChange={mayEdit ? edit : undefined}
            />
          </Suspense>
        )}
        {view === 'form' && check.data?.rules && (
          <RuleList
            rules={check.data.rules}
            text={text}
            isCurrent={check.isCurrent}
            onChange={mayEdit ? edit : undefined}
          />
        )}
        {view === 'form' && problems.length > 0 && (
          <Alert severity="error">The draft cannot be shown as a form until its YAML is corrected.</Alert>
        )}
      </Section>
      {draft && (
        <DraftBar
          problems={problems.length}
          isReady={check.isCurrent && problems.length === 0}
          onDiscard={() => setDraft(null)}
          onReview={() => setReviewing(true)}
        />
      )}
    </>
  );
}

interface BarProps {
  readonly problems: number;
  readonly isReady: boolean;
  readonly onDiscard: () => void;
  readonly onReview: () => void;
}

function DraftBar({ problems, isReady, onDiscard, onReview }: BarProps): ReactElement {
  const [isDiscarding, setDiscarding] = useState(false);
  return (
    <Card
      sx={{
        position: 'sticky',
        bottom: 12,
        zIndex: 300,
        px: 2,
        py: 1.5,
        borderColor: 'primary.main',
        boxShadow: 3,
      }}
    >
      <Stack
        direction="row"
        sx={{ flexWrap: 'wrap', alignItems: 'center', justifyContent: 'flex-end', gap: 1 }}
      >
        <Typography role="status" sx={{ flex: '1 1 14rem' }}>
          {problems > 0
            ? `The draft has ${countOf(problems, 'problem')}.`
            : 'These changes do not apply until you save them.'}
        </Typography>
        <Button onClick={() => setDiscarding(true)}>Discard</Button>
        <Button variant="contained" disabled={!isReady} onClick={onReview}>
          Review changes
        </Button>
      </Stack>
      {isDiscarding && (
        <ConfirmDialog
          title="Discard the draft?"
          verb="Discard"
          danger
          isPending={false}
          error={null}
          onConfirm={onDiscard}
          onClose={() => setDiscarding(false)}
        >
          <Typography>Your changes are dropped. The policy in force stays as it is.</Typography>
        </ConfirmDialog>
      )}
    </Card>
  );
}
