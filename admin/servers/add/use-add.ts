import { useRef } from 'react';
import { useNavigate } from 'react-admin';
import { asProblemOf, request, withQuery } from '../../api/request.js';
import { useSend, type Sender } from '../../api/use-send.js';
import type { Submission } from '../entry-form.js';
import { serverPath } from '../paths.js';
import { storeSecrets } from '../secrets.js';

interface Addition extends Submission {
  readonly name: string;
  /** The catalog entry that it comes from, for its review. */
  readonly from?: string;
}

/** Adds a server that is not enabled, and goes on to its review. */
export function useAdd(prepare: () => Promise<Addition>, onAdded: () => void): Sender<void, Addition> {
  const navigate = useNavigate();
  // Where only storing its secrets failed, the next try must not add the server again.
  const added = useRef<string>(null);
  return useSend(
    async () => {
      const addition = await prepare();
      const { name, entry, secrets } = addition;
      if (added.current !== name)
        await request('POST', 'servers', { name, entry, enabled: false }).catch(asProblemOf('name'));
      added.current = name;
      await storeSecrets(secrets);
      return addition;
    },
    ({ name, from }) => {
      onAdded();
      navigate(withQuery(serverPath(name, 'review'), { entry: from }));
    },
  );
}
