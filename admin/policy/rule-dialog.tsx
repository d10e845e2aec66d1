import { Box, Button, Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { MatchFields, Rule } from '../../core/model/policy.js';
import { useSend } from '../api/use-send.js';
import { CheckField } from '../components/check-field.js';
import { CheckboxesField, NamesField, SelectField } from '../components/choice-fields.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { Field } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';
import { useNames } from '../people/use-names.js';
import { ExceptionFields } from './exception-fields.js';
import { PAIRS, SubjectFields } from './subject-fields.js';
import { ruleOf, type NumberKey, type RuleValues } from './rule-values.js';
import { conditionsOf, EFFECTS, METHODS, RISKS, SAFETY_BANDS } from './wording.js';

const MEANINGS = Object.fromEntries(
  Object.entries(EFFECTS).map(([effect, { meaning }]) => [effect, meaning]),
) as Record<Rule['effect'], string>;
const ALLOWANCES = { user: 'User', server: 'Server', tool: 'Tool' };

interface FieldsProps {
  readonly values: RuleValues;
  readonly set: (change: Partial<RuleValues>) => void;
}

function NumberField({
  values,
  set,
  name,
  label,
}: FieldsProps & { name: NumberKey; label: string }): ReactElement {
  return (
    <Field
      name={`rule.${name}`}
      label={label}
      value={String(values[name] ?? '')}
      onChange={(text) => set({ [name]: text })}
      slotProps={{ htmlInput: { inputMode: 'decimal' } }}
    />
  );
}

function EffectFields(props: FieldsProps): ReactElement | null {
  const { values, set } = props;
  const groups = useNames('groups');
  if (values.effect === 'confirm')
    return <NumberField {...props} name="rememberMinutes" label="May be remembered for (minutes)" />;
  if (values.effect === 'approve') {
    return (
      <NamesField
        name="rule.approvers"
        label="Groups that may approve"
        helperText="With none, any approver or admin may."
        suggestions={groups}
        value={values.approvers ?? []}
        onChange={(approvers) => set({ approvers: [...approvers] })}
      />
    );
  }
  if (values.effect !== 'limit') return null;
  return (
    <>
      <Box sx={PAIRS}>
        <NumberField {...props} name="calls" label="At most this many calls" />
        <NumberField {...props} name="seconds" label="In this many seconds" />
      </Box>
      <CheckboxesField
        name="rule.per"
        label="Counted apart for each"
        choices={ALLOWANCES}
        value={values.per ?? ['user']}
        onChange={(per) => set({ per: [...per] })}
      />
    </>
  );
}

function FurtherFields(props: FieldsProps): ReactElement {
  const { values, set } = props;
  return (
    <>
      <CheckboxesField
        name="rule.bands"
        label="The server’s Safety band"
        choices={SAFETY_BANDS}
        value={values.bands ?? []}
        onChange={(bands) => set({ bands: [...bands] })}
      />
      <NumberField {...props} name="safetyBelow" label="Safety score below" />
      <CheckboxesField
        name="rule.methods"
        label="Kind of request"
        choices={METHODS}
        value={values.methods ?? []}
        onChange={(methods) => set({ methods: [...methods] })}
      />
      <Field
        code
        multiline
        name="rule.when"
        label="Condition on the arguments"
        helperText="In CEL, such as args.amount > 100. One that cannot be evaluated denies."
        value={values.when ?? ''}
        onChange={(when) => set({ when })}
      />
    </>
  );
}

/** The conditions that only the YAML can change. */
function unshownOf(rule: Rule): MatchFields {
  const shown = ['users', 'groups', 'servers', 'tools', 'risk', 'bands', 'safetyBelow', 'methods'];
  return Object.fromEntries(Object.entries(rule).filter(([key]) => !shown.includes(key)));
}

interface Props {
  readonly rule: Rule;
  readonly save: (rule: object) => Promise<void>;
  readonly onClose: () => void;
}

export function RuleDialog({ rule, save, onClose }: Props): ReactElement {
  const [values, setValues] = useState<RuleValues>(rule);
  const [showsAll, setShowsAll] = useState(
    (rule.bands ?? rule.safetyBelow ?? rule.methods ?? rule.when) !== undefined,
  );
  const { send, isPending, error } = useSend(() => save(ruleOf(values)), onClose);
  const set = (change: Partial<RuleValues>): void => setValues((earlier) => ({ ...earlier, ...change }));
  const unshown = conditionsOf(unshownOf(rule));
  const isNew = rule.id === '';
  return (
    <ConfirmDialog
      title={isNew ? 'Add a rule' : 'Edit the rule'}
      verb={isNew ? 'Add to the draft' : 'Update the draft'}
      onConfirm={send}
      onClose={onClose}
      isPending={isPending}
      error={error}
    >
      <Field
        code
        autoFocus={isNew}
        name="rule.id"
        label="Name"
        placeholder="no-moves"
        value={values.id}
        onChange={(id) => set({ id })}
      />
      <SelectField
        name="rule.effect"
        label="What to do"
        choices={MEANINGS}
        value={values.effect}
        onChange={(effect) => set({ effect })}
      />
      <EffectFields values={values} set={set} />
      <Field
        name="rule.reason"
        label="Reason that callers see"
        value={values.reason ?? ''}
        onChange={(reason) => set({ reason })}
      />

      <Box>
        <Typography variant="h3">Where it applies</Typography>
        <Typography variant="body2" color="textSecondary">
          Everything that you fill in must match. An empty field matches all, and * stands for any text.
        </Typography>
      </Box>
      <SubjectFields path="rule" values={values} onChange={set} />
      <CheckboxesField
        name="rule.risk"
        label="The call"
        choices={RISKS}
        value={values.risk ?? []}
        onChange={(risk) => set({ risk: [...risk] })}
      />
      {showsAll && <FurtherFields values={values} set={set} />}
      {unshown.length > 0 && (
        <Typography color="textSecondary">
          Set in the YAML, and kept: {revealHidden(unshown.join('; '))}.
        </Typography>
      )}
      <ExceptionFields exceptions={values.except ?? []} onChange={(except) => set({ except })} />
      <Stack direction="row" sx={{ gap: 1, ml: -0.625, mt: -1 }}>
        {!showsAll && (
          <Button size="small" onClick={() => setShowsAll(true)}>
            More conditions
          </Button>
        )}
        <Button size="small" onClick={() => set({ except: [...(values.except ?? []), { reason: '' }] })}>
          Add an exception
        </Button>
      </Stack>
      <CheckField
        label="Only watch: record what it would do, and do nothing"
        value={values.monitor ?? false}
        onChange={(isOn) => set({ monitor: isOn || undefined })}
      />
    </ConfirmDialog>
  );
}
