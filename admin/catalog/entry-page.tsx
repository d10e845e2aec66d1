import { Alert, Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { useParams } from 'react-admin';
import type { CatalogClaim, CatalogEntry } from '../../core/model/catalog.js';
import { useRead } from '../api/use-read.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { Fact, Facts } from '../components/facts.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { OutsideLink } from '../components/outside-link.js';
import { Page } from '../components/page.js';
import { RelativeTime } from '../components/relative-time.js';
import { Column, Columns, Section } from '../components/section.js';
import { ShortList } from '../components/short-list.js';
import { StatusChip } from '../components/status-chip.js';
import { Time } from '../components/time.js';
import { serverPath } from '../servers/paths.js';
import { QualitySection } from '../servers/quality-section.js';
import { ReviewSection } from '../servers/review-section.js';
import { SafetySection } from '../servers/safety-section.js';
import { ScanSection } from '../servers/scan-section.js';
import { useReview } from '../servers/use-review.js';
import { SOURCES } from '../servers/wording.js';
import { addPath, STATUSES, titleOf } from './wording.js';

/** Opening an entry brings its look-ups forward. */
const REFRESH_MS = 5000;

function Claim({ claim }: { claim: CatalogClaim }): ReactElement {
  const {
    source,
    name,
    version,
    repository,
    repositoryVouched,
    verifiedNamespace,
    license,
    stars,
    tools,
    observedAt,
  } = claim;
  return (
    <Section title={`What ${source} says`}>
      <Facts>
        <Fact label="Name">
          <Literal>{name}</Literal>
        </Fact>
        <Fact label="Version">{version !== '' && <Literal>{version}</Literal>}</Fact>
        <Fact label="Publisher">
          {verifiedNamespace ? (
            <>
              Proved to own <Literal>{verifiedNamespace}</Literal>
            </>
          ) : (
            'Not verified'
          )}
        </Fact>
        <Fact label="Repository">
          {repository && (
            <>
              <OutsideLink href={repository} />
              {!repositoryVouched && ' (on the publisher’s word alone)'}
            </>
          )}
        </Fact>
        <Fact label="Licence">{license && revealHidden(license)}</Fact>
        <Fact label="Stars">{stars?.toLocaleString()}</Fact>
        <Fact label="Tools">{tools.length > 0 && <Literal>{tools.join(', ')}</Literal>}</Fact>
        <Fact label="Read">
          <RelativeTime iso={observedAt} />
        </Fact>
      </Facts>
    </Section>
  );
}

function Versions({ versions }: Pick<CatalogEntry, 'versions'>): ReactElement {
  return (
    <Section title="Versions">
      <ShortList>
        {versions.map(({ source, version, status, statusMessage, publishedAt }) => (
          <Typography key={`${source} ${version}`} sx={{ overflowWrap: 'anywhere' }}>
            <Literal>{version}</Literal> {status !== 'active' && <StatusChip {...STATUSES[status]} />}{' '}
            <Typography component="span" variant="body2" color="textSecondary">
              in {source}
              {publishedAt && (
                <>
                  , <Time iso={publishedAt} show="day" />
                </>
              )}
              . {revealHidden(statusMessage ?? '')}
            </Typography>
          </Typography>
        ))}
      </ShortList>
    </Section>
  );
}

function OnDemandReview({ id }: { id: string }): ReactElement {
  const [asked, setAsked] = useState(false);
  const reviewing = useReview(asked ? { entry: id } : null);
  if (asked) return <ReviewSection reviewing={reviewing} />;
  return (
    <Section
      title="Review"
      action={
        <Button variant="outlined" size="small" onClick={() => setAsked(true)}>
          Review it
        </Button>
      }
    >
      <Typography color="textSecondary">
        A review checks its publisher, its repository and its listing, and contacts any address that it names.
      </Typography>
    </Section>
  );
}

function Entry({ entry, isAdmin }: { entry: CatalogEntry; isAdmin: boolean }): ReactElement {
  const { id, status, launch, enriched, scores, claims, versions, installedAs } = entry;
  const numbered = versions.filter(({ version }) => version !== '');
  return (
    <>
      {status !== 'active' && <Alert severity="warning">Its registry marks it as {status}.</Alert>}
      {installedAs.map((name) => (
        <Alert
          key={name}
          severity="info"
          role="note"
          action={
            <LinkButton color="inherit" size="small" to={serverPath(name)}>
              See the server
            </LinkButton>
          }
        >
          It is installed here as <strong>{name}</strong>.
        </Alert>
      ))}
      <Typography color="textSecondary">
        {launch ? (
          <>
            {SOURCES[launch.kind]} <Literal>{launch.reference}</Literal>.
          </>
        ) : (
          'It names nothing that Gatehouse can run or reach.'
        )}
        {scores.safety && !enriched && ' So far its scores rest on what was crawled, with no look-ups.'}
      </Typography>
      <Columns>
        <Column>
          <SafetySection safety={scores.safety} kind={launch?.kind} />
          <ScanSection scan={scores} />
          {isAdmin && launch && <OnDemandReview id={id} />}
          {claims.map((claim) => (
            <Claim key={`${claim.source} ${claim.name}`} claim={claim} />
          ))}
        </Column>
        <Column>
          {scores.quality && <QualitySection quality={scores.quality} />}
          {numbered.length > 0 && <Versions versions={numbered} />}
        </Column>
      </Columns>
    </>
  );
}

export function EntryPage(): ReactElement {
  const { id = '' } = useParams<{ id?: string }>();
  const isAdmin = useIsAmong(ADMINS);
  const {
    data: entry,
    error,
    isPending,
  } = useRead<CatalogEntry>(`catalog/entries/${encodeURIComponent(id)}`, { live: REFRESH_MS });
  return (
    <Page
      title={entry ? titleOf(entry) : 'Catalog entry'}
      parent={{ label: 'Catalog', to: '/catalog' }}
      summary={entry && revealHidden(entry.description)}
      action={
        isAdmin &&
        entry?.launch &&
        entry.status !== 'deleted' && (
          <LinkButton variant="contained" to={addPath(entry)}>
            Add this server
          </LinkButton>
        )
      }
    >
      <LoadState error={error} isPending={isPending} />
      {entry && <Entry key={entry.id} entry={entry} isAdmin={isAdmin} />}
    </Page>
  );
}
