import DownloadIcon from '@mui/icons-material/FileDownloadOutlined';
import { Alert, Button, Link, Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { LinkBase } from 'react-admin';
import type { AuditStatus } from '../../core/model/audit.js';
import { useRead } from '../api/use-read.js';
import { downloadUrl } from '../calls/paths.js';
import { CheckField } from '../components/check-field.js';
import { CodeBlock } from '../components/code-block.js';
import { CopyButton } from '../components/copy-button.js';
import { countOf } from '../components/count.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Columns, Section } from '../components/section.js';
import { AuditFrame } from './audit-frame.js';
import { VerifySection } from './verify-section.js';

function ExportSection(): ReactElement {
  const [payloads, setPayloads] = useState(true);
  return (
    <Section title="Export the evidence">
      <Typography>
        One file holds the whole log and its signatures. Anyone can check it without this gateway:
      </Typography>
      <CodeBlock>gatehouse audit verify --bundle gatehouse-audit.jsonl</CodeBlock>
      <CheckField label="Include arguments and results" value={payloads} onChange={setPayloads} />
      <Button
        variant="outlined"
        startIcon={<DownloadIcon />}
        download
        href={downloadUrl('audit/export', { payloads })}
        sx={{ alignSelf: 'flex-start' }}
      >
        Download the log
      </Button>
      <Typography color="textSecondary">
        To send events on as they happen, see the{' '}
        <Link component={LinkBase} to="/targets" underline="always">
          export targets
        </Link>
        .
      </Typography>
    </Section>
  );
}

export function LogPage(): ReactElement {
  const { data: status, error } = useRead<AuditStatus>('audit/status');
  return (
    <AuditFrame>
      <LoadState error={error} />
      {status?.problems.map((problem) => (
        <Alert key={problem} severity="error">
          {problem}
        </Alert>
      ))}
      <Columns>
        <VerifySection />
        <ExportSection />
      </Columns>
      {status && (
        <Section
          title="The latest checkpoint"
          action={<CopyButton text={status.checkpoint} what="the checkpoint" />}
        >
          <Typography>
            It signs for {countOf(status.events, 'event')}. Keep a copy where the gateway’s admins cannot
            change it.
          </Typography>
          <CodeBlock>{status.checkpoint}</CodeBlock>
          <Stack direction="row" sx={{ alignItems: 'center', justifyContent: 'space-between', gap: 1 }}>
            <Typography sx={{ minWidth: 0 }}>
              Public key: <Literal>{status.key}</Literal>
            </Typography>
            <CopyButton text={status.key} what="the public key" />
          </Stack>
        </Section>
      )}
    </AuditFrame>
  );
}
