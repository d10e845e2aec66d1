#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { PRODUCT } from '../core/config/product.js';
import { codeOf, InputError, OperatorError } from '../core/model/errors.js';
import { printableLines } from '../core/text/printable.js';
import { addAlertCommands } from './commands/alert.js';
import { addApprovalCommands } from './commands/approval.js';
import { addAuditCommands } from './commands/audit.js';
import { addBackupCommands } from './commands/backup.js';
import { addCatalogCommands } from './commands/catalog.js';
import { addConnectCommand } from './commands/connect.js';
import { addConnectionCommands } from './commands/connection.js';
import { addCrawlCommand } from './commands/crawl.js';
import { addDoctorCommand } from './commands/doctor.js';
import { addHealthCommand } from './commands/health.js';
import { addImportCommand } from './commands/import.js';
import { addLintCommand } from './commands/lint.js';
import { addPolicyCommands } from './commands/policy.js';
import { addReviewCommand } from './commands/review.js';
import { addScanCommand } from './commands/scan.js';
import { addSecretCommands } from './commands/secret.js';
import { addServeCommand } from './commands/serve.js';
import { addServerCommands } from './commands/server.js';
import { addSignInCommand } from './commands/sign-in.js';
import { addStdioCommand } from './commands/stdio.js';
import { addTokenCommands } from './commands/token.js';
import { addToolsetCommands } from './commands/toolset.js';
import { addUserCommands } from './commands/user.js';
import { readSecretFiles } from './secret-files.js';

const FAILED = 1;
const WRONG_USAGE = 2;

const program = new Command('gatehouse')
  .description('An MCP gateway: sandboxed servers, policy, confirmations and a record of every call.')
  .version(PRODUCT.version)
  .showHelpAfterError('(add --help for usage)')
  .hook('preAction', () => readSecretFiles(process.env))
  .exitOverride();

for (const add of [
  addServeCommand,
  addImportCommand,
  addConnectCommand,
  addStdioCommand,
  addServerCommands,
  addCatalogCommands,
  addToolsetCommands,
  addTokenCommands,
  addUserCommands,
  addSecretCommands,
  addConnectionCommands,
  addPolicyCommands,
  addApprovalCommands,
  addAlertCommands,
  addAuditCommands,
  addSignInCommand,
  addScanCommand,
  addLintCommand,
  addCrawlCommand,
  addReviewCommand,
  addBackupCommands,
  addDoctorCommand,
  addHealthCommand,
]) {
  add(program);
}

// A reader such as `head` may stop early, which is no failure.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : FAILED));

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE;
  else if (error instanceof OperatorError) {
    process.stderr.write(`${printableLines(error.message)}\n`);
    process.exitCode = error instanceof InputError ? WRONG_USAGE : FAILED;
  } else throw error;
}
