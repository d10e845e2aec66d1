import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { lintGutter, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { Annotation, EditorState, type Text } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { Alert, Box, Link, type SxProps, type Theme } from '@mui/material';
import { useEffect, useEffectEvent, useRef, useState, type ReactElement } from 'react';
import type { PolicyProblem } from '../../core/model/policy-drafts.js';
import { MONOSPACE } from '../app/theme.js';

const HIGHLIGHTS = HighlightStyle.define([
  { tag: tags.propertyName, class: 'yaml-key' },
  { tag: tags.comment, class: 'yaml-comment' },
]);

/** Marks a text that was set from outside, and so is no edit. */
const FROM_OUTSIDE = Annotation.define<boolean>();

const LOOK: SxProps<Theme> = ({ palette }) => ({
  '& .cm-editor': { border: 1, borderColor: 'divider', borderRadius: 1, fontSize: '0.8125rem' },
  '& .cm-editor.cm-focused': { outline: `2px solid ${palette.primary.main}`, outlineOffset: -1 },
  '& .cm-editor .cm-scroller': { borderRadius: 1, fontFamily: MONOSPACE, lineHeight: 1.6 },
  '& .cm-editor .cm-content': { minHeight: 240, caretColor: palette.text.primary },
  '& .cm-editor .cm-gutters': { bgcolor: 'background.default', color: 'text.secondary', border: 0 },
  '& .cm-editor .cm-tooltip': { bgcolor: 'background.paper', borderColor: 'divider', maxWidth: '80vw' },
  '& .yaml-key': { color: 'primary.main' },
  '& .yaml-comment': { color: 'text.secondary', fontStyle: 'italic' },
});

function diagnosticOf(document: Text, { line: number, column, message }: PolicyProblem): Diagnostic {
  const line = document.line(Math.min(number, document.lines));
  return { from: Math.min(line.from + column - 1, line.to), to: line.to, severity: 'error', message };
}

interface Props {
  readonly text: string;
  /** Undefined while the text is being checked. The last ones then stay. */
  readonly problems: readonly PolicyProblem[] | undefined;
  /** Absent for someone who may only read. */
  readonly onChange?: (text: string) => void;
}

export function YamlEditor({ text, problems, onChange }: Props): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const [listed, setListed] = useState(problems ?? []);
  if (problems && problems !== listed) setListed(problems);
  // What was typed comes back as `text`, perhaps after the next key. It must not undo that key.
  const unechoed = useRef<string[]>([]);
  const edited = useEffectEvent((next: string) => {
    unechoed.current.push(next);
    onChange?.(next);
  });
  const isReadOnly = onChange === undefined;

  useEffect(() => {
    const view = (editor.current = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        lineNumbers(),
        lintGutter(),
        highlightSpecialChars(),
        history(),
        yaml(),
        syntaxHighlighting(HIGHLIGHTS),
        // Tab is left alone, so that the keyboard can leave the editor.
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorState.readOnly.of(isReadOnly),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'The policy as YAML', tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((step) => step.annotation(FROM_OUTSIDE)))
            edited(state.doc.toString());
        }),
      ],
    }));
    return () => view.destroy();
  }, [isReadOnly]);

  useEffect(() => {
    const view = editor.current;
    const echo = unechoed.current.lastIndexOf(text);
    unechoed.current = echo < 0 ? [] : unechoed.current.slice(echo + 1);
    if (!view || echo >= 0 || view.state.doc.eq(view.state.toText(text))) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: text },
      annotations: FROM_OUTSIDE.of(true),
    });
  }, [text, isReadOnly]);

  useEffect(() => {
    const view = editor.current;
    view?.dispatch(
      setDiagnostics(
        view.state,
        listed.map((problem) => diagnosticOf(view.state.doc, problem)),
      ),
    );
  }, [listed]);

  function goTo(problem: PolicyProblem): void {
    const view = editor.current;
    view?.dispatch({
      selection: { anchor: diagnosticOf(view.state.doc, problem).from },
      scrollIntoView: true,
    });
    view?.focus();
  }

  return (
    <>
      <Box ref={parent} sx={LOOK} />
      {listed.length > 0 && (
        <Alert severity="error">
          {listed.map((problem, index) => (
            <Box key={index}>
              <Link
                component="button"
                color="inherit"
                underline="always"
                onClick={() => goTo(problem)}
                sx={{ verticalAlign: 'baseline' }}
              >
                Line {problem.line}, column {problem.column}
              </Link>
              : {problem.message}
            </Box>
          ))}
        </Alert>
      )}
    </>
  );
}
