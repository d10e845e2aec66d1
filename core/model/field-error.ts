import { InputError } from './errors.js';

export interface FieldProblem {
  /** Where in the input, such as `entry.mounts[0].to`. Empty for the input as a whole. */
  readonly path: string;
  readonly message: string;
}

/** Bad input whose problems each belong to a field, so that a form can show them there. */
export class FieldError extends InputError {
  readonly fields: readonly FieldProblem[];

  constructor(...fields: FieldProblem[]) {
    super(fields.map(({ path, message }) => (path === '' ? message : `${path}: ${message}`)).join('\n'));
    this.fields = fields;
  }
}
