import { createHash } from 'node:crypto';
import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PRODUCT } from '../../core/config/product.js';
import type { JsonObject } from '../../core/json/value.js';
import type { LintSeverity } from '../../core/model/lint.js';
import { quoted } from '../../core/text/printable.js';
import { LINT_RULES } from '../../scanner/lint/rules.js';
import type { FileReport, PlacedFinding } from './file-report.js';
import { STDIN } from './manifest-file.js';

const LEVELS: Readonly<Record<LintSeverity, string>> = { high: 'error', medium: 'warning', low: 'note' };

/** A SARIF 2.1.0 log of one run. `problems` are the files that could not be read. */
export function sarifLog(reports: readonly FileReport[], problems: readonly string[]): JsonObject {
  const rules = LINT_RULES.map(({ id, category, reason, fix }) => ({
    id,
    shortDescription: { text: reason },
    fullDescription: { text: reason },
    help: { text: fix },
    properties: { tags: [category] },
  }));
  const notifications = problems.map((problem) => ({ level: 'error', message: messageOf(problem) }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: PRODUCT.title, version: PRODUCT.version, rules } },
        invocations: [
          { executionSuccessful: problems.length === 0, toolExecutionNotifications: notifications },
        ],
        artifacts: reports.map(({ file, score, grade, tokens }) => ({
          location: { uri: uriOf(file) },
          properties: { score, grade, tokens },
        })),
        results: reports.flatMap(({ file, findings }) => {
          const uri = uriOf(file);
          return findings.map((finding) => resultOf(uri, finding));
        }),
      },
    ],
  };
}

function resultOf(
  uri: string,
  { rule, severity, tool, message, fix, line, pointer }: PlacedFinding,
): JsonObject {
  // Without the line or the tool's index, so that an alert keeps its identity when tools are added.
  const identity = JSON.stringify([rule, tool ?? pointer]);
  return {
    ruleId: rule,
    ruleIndex: LINT_RULES.findIndex(({ id }) => id === rule),
    level: LEVELS[severity],
    message: messageOf(`${tool === null ? '' : `Tool ${quoted(tool)}: `}${message} ${fix}`),
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } }],
    partialFingerprints: { 'ruleAndTool/v1': createHash('sha256').update(identity).digest('hex') },
  };
}

/** In a message, SARIF reads square brackets as a link and braces as a placeholder (3.11.5 and 3.11.6). */
function messageOf(text: string): JsonObject {
  return { text: text.replaceAll(/[\\[\]]/g, '\\$&').replaceAll(/[{}]/g, '$&$&') };
}

/** Code hosts match a result to a file by its path from the working folder. */
function uriOf(file: string): string {
  if (file === STDIN) return 'stdin';
  const path = relative('.', file);
  const steps = path.split(sep);
  return steps[0] === '..' || isAbsolute(path)
    ? pathToFileURL(file).href
    : steps.map(encodeURIComponent).join('/');
}
