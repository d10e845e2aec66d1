import { FormControlLabel, Switch } from '@mui/material';
import { useEffect, useEffectEvent, useState, type ReactElement } from 'react';
import { useListContext } from 'react-admin';
import type { CallChanges } from '../../core/model/calls.js';
import { request, withQuery } from '../api/request.js';

const POLL_MS = 1500;

/**
 * Keeps the surrounding list of calls up to date. Each reading of calls goes on the record,
 * so it asks only whether anything has happened, and reads the list again when it has.
 */
export function LiveSwitch(): ReactElement {
  const { filterValues, refetch } = useListContext();
  const [isLive, setLive] = useState(true);
  const readAgain = useEffectEvent(() => refetch());
  const filter = JSON.stringify(filterValues);

  useEffect(() => {
    if (!isLive) return undefined;
    let from: number | undefined;
    let isAsking = false;
    async function ask(): Promise<void> {
      const path = withQuery('calls/changes', { ...JSON.parse(filter), from });
      const changes = await request<CallChanges>('GET', path).catch(() => undefined);
      const isUnchanged = from !== undefined && changes?.calls.length === 0 && !changes.more;
      // After a failure, or when far behind, it starts again from the end of the log.
      from = changes?.more ? undefined : changes?.next;
      if (!isUnchanged) await readAgain();
    }
    const timer = setInterval(() => {
      if (isAsking || document.hidden) return;
      isAsking = true;
      void ask().finally(() => (isAsking = false));
    }, POLL_MS);
    return () => clearInterval(timer);
  }, [isLive, filter]);

  return (
    <FormControlLabel
      label="Live"
      control={<Switch size="small" checked={isLive} onChange={(_event, isOn) => setLive(isOn)} />}
      sx={{ gap: 0.5, ml: 0 }}
    />
  );
}
