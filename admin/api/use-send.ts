import { useMutation, useQueryClient } from '@tanstack/react-query';
import { QUERY_OPTIONS } from './query-options.js';

export interface Sender<Input, Answer> {
  readonly send: (input: Input) => void;
  readonly data: Answer | undefined;
  readonly error: Error | null;
  readonly isPending: boolean;
  readonly isDone: boolean;
  readonly reset: () => void;
}

/**
 * Makes a change, and then reads again whatever is on screen. A failed one is never sent again by
 * itself, and never leaves the page, even where the session has ended: the form may hold typed text.
 */
export function useSend<Input = void, Answer = unknown>(
  change: (input: Input) => Promise<Answer>,
  onDone?: (answer: Answer, input: Input) => void,
): Sender<Input, Answer> {
  const client = useQueryClient();
  const { mutate, data, error, isPending, isSuccess, reset } = useMutation({
    ...QUERY_OPTIONS,
    mutationFn: (input: Input) => change(input),
    onSuccess(answer, input) {
      onDone?.(answer, input);
      return client.invalidateQueries();
    },
  });
  return { send: mutate, data, error, isPending, isDone: isSuccess, reset };
}
