import { useState, type ComponentType, type ReactElement } from 'react';
import type { Target, TargetKind, TargetSettings } from '../../core/model/targets.js';
import { hasStatus, request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { linesOf } from '../audit/wording.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { Field } from '../components/form.js';
import { TextDiff } from '../components/text-diff.js';

export interface SettingsProps<Settings> {
  readonly value: Settings;
  readonly onChange: (value: Settings) => void;
}

interface Props<Kind extends TargetKind> {
  readonly kind: Kind;
  /** As it was when the dialog opened. A new one has no name and no revision. */
  readonly opened: Pick<Target<Kind>, 'name' | 'revision' | 'settings'>;
  /** As it is now. */
  readonly latest: Target<Kind> | undefined;
  readonly Fields: ComponentType<SettingsProps<TargetSettings[Kind]>>;
  readonly onClose: () => void;
}

export function TargetDialog<Kind extends TargetKind>({
  kind,
  opened,
  latest,
  Fields,
  onClose,
}: Props<Kind>): ReactElement {
  const [name, setName] = useState(opened.name);
  const [settings, setSettings] = useState(opened.settings);
  const { send, isPending, error } = useSend(
    (revision: number | null | undefined) =>
      request('PUT', `${kind}-targets/${encodeURIComponent(name.trim())}`, {
        settings,
        revision: revision ?? undefined,
      }),
    onClose,
  );
  const isNew = opened.revision === null;
  // The other admin's version is replaced only once it has been shown.
  const isOvertaken = !isNew && hasStatus(error, 409) && latest?.revision !== opened.revision;
  const textOf = (value: unknown): string => `${linesOf(value).join('\n')}\n`;
  return (
    <ConfirmDialog
      title={isNew ? `Add ${kind === 'export' ? 'an' : 'a'} ${kind} target` : `Edit ${opened.name}`}
      verb={isOvertaken ? 'Save mine instead' : 'Save'}
      onConfirm={() => send((isOvertaken ? latest : opened)?.revision)}
      onClose={onClose}
      isPending={isPending}
      error={error}
    >
      {isNew && <Field code autoFocus name="name" label="Name" value={name} onChange={setName} />}
      <Fields value={settings} onChange={setSettings} />
      {isOvertaken && latest && (
        <TextDiff
          before={textOf(opened.settings)}
          after={textOf(latest.settings)}
          labels={['When you opened it', 'Now']}
        />
      )}
    </ConfirmDialog>
  );
}
