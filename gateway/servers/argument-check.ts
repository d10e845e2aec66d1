import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { cpuBudget } from '../../core/async/cpu-budget.js';
import { asString, type Json, type JsonObject, omit } from '../../core/json/value.js';
import { toPlain, writeJson } from '../../core/json/write.js';
import { messageOf } from '../../core/model/errors.js';
import { printable, shorten } from '../../core/text/printable.js';

const MAX_SCHEMA_KIB = 256;
// The schema is a stranger's.
const withinCompileBudget = cpuBudget(2000);
const withinCheckBudget = cpuBudget(500);

/** The keywords whose cost can outgrow the size of the schema and the arguments. */
const MAY_RUN_AWAY = /"(?:\$ref|\$dynamicRef|\$recursiveRef|pattern|patternProperties|uniqueItems)"/;

/** Nothing is coerced, filled in or fetched. Formats are annotations, as JSON Schema has it. */
const OPTIONS: Options = {
  strict: false,
  logger: false,
  meta: false,
  validateSchema: false,
  validateFormats: false,
  ownProperties: true,
  multipleOfPrecision: 9,
  code: {
    // Real schemas hold patterns, such as `\-`, that only the older syntax accepts.
    regExp: Object.assign(
      (pattern: string, flags: string): RegExp => {
        try {
          return new RegExp(pattern, flags);
        } catch {
          return new RegExp(pattern);
        }
      },
      { code: 'new RegExp' },
    ),
  },
};

export interface ArgumentCheck {
  /** Why the schema cannot be used. The tool then stays callable, unchecked. */
  readonly unusable?: string;
  /** What is wrong with these arguments, if anything. */
  problemWith(args: Json): string | undefined;
}

export function compileArgumentCheck(schema: JsonObject): ArgumentCheck {
  const text = writeJson(omit(schema, ['$schema', '$async']));
  let validate: ValidateFunction;
  try {
    if (text.length > MAX_SCHEMA_KIB * 1024) throw new Error(`it is larger than ${MAX_SCHEMA_KIB} KiB`);
    const ajv = validatorFor(asString(schema.$schema) ?? '');
    validate = withinCompileBudget(() => ajv.compile(JSON.parse(text) as object));
  } catch (error) {
    return { unusable: printable(shorten(messageOf(error), 200)), problemWith: () => undefined };
  }

  const mayRunAway = MAY_RUN_AWAY.test(text);
  return {
    problemWith(args) {
      const plain = toPlain(args);
      try {
        const valid = mayRunAway ? withinCheckBudget(() => validate(plain)) : validate(plain);
        return valid ? undefined : describe(validate.errors ?? []);
      } catch {
        return 'checking them against the schema takes too much work';
      }
    },
  };
}

function validatorFor(dialect: string): Ajv | Ajv2019 | Ajv2020 {
  if (/draft-0[4-7]/.test(dialect)) return new Ajv(OPTIONS);
  return dialect.includes('2019-09') ? new Ajv2019(OPTIONS) : new Ajv2020(OPTIONS);
}

function describe(errors: readonly ErrorObject[]): string {
  const sentences = errors.slice(0, 5).map(({ instancePath, message = 'is not valid', params }) => {
    const detail: unknown = params.additionalProperty ?? params.allowedValues;
    const subject = instancePath === '' ? 'the arguments' : instancePath.slice(1);
    return shorten(`${subject} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`, 300);
  });
  return sentences.join('; ');
}
