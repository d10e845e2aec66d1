import { Box, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { CatalogScores } from '../../core/model/catalog.js';
import type { FactStatus, ScanReport, StartTest } from '../../core/model/scan.js';
import { Fact, Facts } from '../components/facts.js';
import { Finding } from '../components/finding.js';
import { revealHidden } from '../components/hidden-characters.js';
import { RelativeTime } from '../components/relative-time.js';
import { Section } from '../components/section.js';
import { ShortList } from '../components/short-list.js';
import { StatusChip } from '../components/status-chip.js';
import { FACT_SOURCES, START_OUTCOMES } from './scan-wording.js';

/** A catalog entry's scores say nothing of install scripts. */
type Scan = CatalogScores & Partial<Pick<ScanReport, 'installScripts'>>;

function vulnerabilitiesOf({ vulnerabilities }: Scan): string {
  if (vulnerabilities === null) return 'Could not be checked.';
  return `${vulnerabilities.length || 'None'} known in the package itself. Its dependencies were not checked.`;
}

function installScriptsOf({ installScripts }: Scan): string | null {
  if (installScripts === undefined) return null;
  if (installScripts === null) return 'Could not be checked.';
  return installScripts ? 'It has code that asks to run when it is installed.' : 'None.';
}

function StartResult({ test: { outcome, reason, testedAt } }: { test: StartTest }): ReactElement {
  return (
    <>
      <StatusChip {...START_OUTCOMES[outcome]} /> {revealHidden(reason)} Checked{' '}
      <RelativeTime iso={testedAt} />.
    </>
  );
}

function Gap({ fact: { source, problem, seenAt } }: { fact: FactStatus }): ReactElement {
  return (
    <Typography variant="body2" color="textSecondary" sx={{ mt: 0.5, overflowWrap: 'anywhere' }}>
      <strong>{FACT_SOURCES[source]}:</strong> {revealHidden(problem ?? '')}{' '}
      {seenAt && (
        <>
          What was seen <RelativeTime iso={seenAt} /> stands in.
        </>
      )}
    </Typography>
  );
}

export function ScanSection({ scan }: { scan: Scan | null }): ReactElement {
  if (scan === null) {
    return (
      <Section title="Scan">
        <Typography color="textSecondary">
          It has not been scanned yet. The results appear here by themselves.
        </Typography>
      </Section>
    );
  }
  const isPackage = scan.safety !== null;
  const gaps = scan.facts.filter(({ problem }) => problem !== null);
  const vulnerabilities = scan.vulnerabilities ?? [];
  return (
    <Section title="Scan">
      <Facts>
        <Fact label="Start test">{scan.startTest ? <StartResult test={scan.startTest} /> : 'Not run.'}</Fact>
        <Fact label="Install scripts">{isPackage && installScriptsOf(scan)}</Fact>
        <Fact label="Vulnerabilities">{isPackage && vulnerabilitiesOf(scan)}</Fact>
      </Facts>
      {vulnerabilities.length > 0 && (
        <ShortList>
          {vulnerabilities.map(({ id, severity, summary }) => (
            <Finding key={id} rule={id} severity={severity} message={summary} />
          ))}
        </ShortList>
      )}
      {gaps.length > 0 && (
        <Box>
          <Typography variant="h3">Could not be seen</Typography>
          {gaps.map((fact, index) => (
            <Gap key={index} fact={fact} />
          ))}
        </Box>
      )}
    </Section>
  );
}
