import type { Argument, Input, NamedInput } from '../model/server-json.js';
import type { Members } from './members.js';

export function readInput(input: Members): Input {
  return {
    description: input.text('description'),
    value: input.exactText('value'),
    default: input.exactText('default'),
    placeholder: input.text('placeholder'),
    choices: input.texts('choices'),
    format: input.choice('format', ['string', 'number', 'boolean', 'filepath']),
    isRequired: input.flag('isRequired'),
    isSecret: input.flag('isSecret'),
  };
}

export function readNamedInput(input: Members): NamedInput | undefined {
  const name = input.text('name', { required: true, nonEmpty: true });
  return name === undefined ? undefined : { name, ...withVariables(input) };
}

export function readArgument(argument: Members): Argument {
  const declared = argument.choice('type', ['positional', 'named'], { required: true });
  const name = argument.text('name', { required: declared === 'named' });
  const valueHint = argument.text('valueHint');
  const input = withVariables(argument);
  if (declared === 'positional' && valueHint === undefined && input.value === undefined)
    argument.forgive('', 'has neither a value nor a valueHint');
  const type = declared !== 'positional' && name !== undefined ? 'named' : 'positional';
  return { type, name, valueHint, isRepeated: argument.flag('isRepeated'), ...input };
}

function withVariables(input: Members): Input {
  return { ...readInput(input), variables: input.table('variables', readInput) };
}
