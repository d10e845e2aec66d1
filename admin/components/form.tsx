import { Alert, Button, Stack, TextField, type TextFieldProps } from '@mui/material';
import {
  createContext,
  use,
  useEffect,
  useMemo,
  useRef,
  useState,
  type ReactElement,
  type ReactNode,
} from 'react';
import type { FieldProblem } from '../../core/model/field-error.js';
import { hasStatus, problemsOf } from '../api/request.js';
import { MONOSPACE } from '../app/theme.js';

interface Faults {
  readonly problems: readonly FieldProblem[];
  /** A field says which path it shows, until it goes. */
  readonly claim: (path: string) => () => void;
}

const FaultsContext = createContext<Faults>({ problems: [], claim: () => () => {} });

function isWithin(path: string, field: string): boolean {
  if (field === '') return false;
  return path === field || path.startsWith(`${field}.`) || path.startsWith(`${field}[`);
}

export function asSentence(message: string): string {
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? '' : '.');
}

/** What the gateway said of this field of the request's body, or of anything inside it. */
export function useProblem(field: string): string | undefined {
  const { problems, claim } = use(FaultsContext);
  useEffect(() => claim(field), [claim, field]);
  const messages = problems
    .filter(({ path }) => isWithin(path, field))
    .map(({ message }) => asSentence(message));
  return [...new Set(messages)].join(' ') || undefined;
}

/** For a part of the form that is folded away. */
export function useHasProblem(fields: readonly string[]): boolean {
  return use(FaultsContext).problems.some(({ path }) => fields.some((field) => isWithin(path, field)));
}

type FieldProps = Omit<TextFieldProps, 'name' | 'value' | 'onChange'> & {
  /** Its path in the request's body. Empty where it has none of its own. */
  readonly name: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
  /** For text that a program reads: in a fixed width, and never corrected. */
  readonly code?: boolean;
};

export function Field({
  name,
  onChange,
  code = false,
  helperText,
  slotProps,
  ...rest
}: FieldProps): ReactElement {
  const problem = useProblem(name);
  const htmlInput = { spellCheck: false, autoCapitalize: 'none', style: { fontFamily: MONOSPACE } };
  return (
    <TextField
      autoComplete="off"
      {...rest}
      name={name}
      onChange={(event) => onChange(event.target.value)}
      error={problem !== undefined || rest.error}
      helperText={problem ?? helperText}
      slotProps={{ ...(code && { htmlInput }), ...slotProps }}
    />
  );
}

interface FormProps {
  readonly onSubmit: () => void;
  /** Why the last try failed. What no field shows is said above the buttons. */
  readonly error: Error | null;
  /** Offered after a conflict. It should fetch the other person's version and keep what was typed. */
  readonly onConflict?: () => void;
  readonly actions: ReactNode;
  readonly children?: ReactNode;
}

function Failure({
  error,
  claimed,
  onConflict,
}: Pick<FormProps, 'onConflict'> & { error: Error; claimed: readonly string[] }): ReactElement {
  if (hasStatus(error, 409)) {
    const action = onConflict && (
      <Button color="inherit" size="small" onClick={onConflict} sx={{ whiteSpace: 'nowrap' }}>
        See their change
      </Button>
    );
    return (
      <Alert severity="warning" action={action}>
        {error.message} {onConflict && 'Nothing was saved, and what you typed is still here.'}
      </Alert>
    );
  }
  const problems = problemsOf(error);
  const unshown = problems
    .filter(({ path }) => !claimed.some((field) => isWithin(path, field)))
    .map(({ path, message }) => (path === '' ? asSentence(message) : `${path}: ${message}`));
  return (
    <Alert severity="error" sx={{ whiteSpace: 'pre-wrap' }}>
      {problems.length === 0 ? error.message : unshown.join('\n') || 'Correct what is marked, and try again.'}
    </Alert>
  );
}

/** The gateway judges the input. Each of its complaints appears beside the field that it names. */
export function Form({ onSubmit, error, onConflict, actions, children }: FormProps): ReactElement {
  const element = useRef<HTMLFormElement>(null);
  const [claimed, setClaimed] = useState<readonly string[]>([]);
  const [claim] = useState(() => (path: string) => {
    setClaimed((paths) => [...paths, path]);
    return () => setClaimed((paths) => paths.toSpliced(paths.indexOf(path), 1));
  });
  const faults = useMemo(() => ({ problems: problemsOf(error), claim }), [error, claim]);
  useEffect(() => {
    if (error) element.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }, [error]);
  return (
    <Stack
      ref={element}
      component="form"
      noValidate
      sx={{ gap: 2.5 }}
      onSubmit={(event) => {
        event.preventDefault();
        // React hands a dialog's events to the form that opened it.
        event.stopPropagation();
        onSubmit();
      }}
    >
      <FaultsContext value={faults}>{children}</FaultsContext>
      {error && <Failure error={error} claimed={claimed} onConflict={onConflict} />}
      <Stack direction="row" sx={{ flexWrap: 'wrap', gap: 1 }}>
        {actions}
      </Stack>
    </Stack>
  );
}
