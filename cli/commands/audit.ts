import { type Command, Option } from 'commander';
import { DECISIONS, OUTCOMES } from '../../core/model/calls.js';
import { InputError } from '../../core/model/errors.js';
import { adminCommand, type AdminOptions } from '../admin-api.js';
import type { ExportOptions } from '../audit/export.js';
import { type ListOptions, withListOptions } from '../audit/options.js';
import { erase, prune, show, showStatus } from '../audit/upkeep.js';
import type { VerifyOptions } from '../audit/verify.js';

export function addAuditCommands(program: Command): void {
  const audit = program.command('audit').description('search, export and verify the audit trail');

  withListOptions(adminCommand(audit, 'search', 'list recorded calls, newest first'))
    .option('--tool <name>', "to this tool, by the server's own name for it")
    .option('--method <method>', 'with this method, such as resources/read')
    .addOption(new Option('--decision <decision>', 'decided so').choices(DECISIONS))
    .addOption(new Option('--outcome <outcome>', 'that ended so').choices(OUTCOMES))
    .option('--rule <id>', 'decided by this rule')
    .option('--session <id>', 'made in this session')
    .option('--text <text>', 'with this text in the arguments (slower: it decrypts them)')
    .addOption(
      new Option('-f, --follow', 'go on printing calls as they are made').conflicts(['all', 'until', 'json']),
    )
    .action(async (options: ListOptions) => (await import('../audit/search.js')).searchCalls(options));

  adminCommand(audit, 'show <call-id>', 'show one call, with all of its arguments and its result').action(
    async (id: string, options: AdminOptions) => (await import('../audit/search.js')).showCall(id, options),
  );

  withListOptions(
    adminCommand(audit, 'events', 'list logins, consents, changes, egress and readings, newest first'),
  )
    .option('--action <action>', 'of this kind, such as policy.set or login.failed')
    .option('--call <id>', 'about this call')
    .action(async (options: ListOptions) => (await import('../audit/search.js')).searchEvents(options));

  adminCommand(audit, 'export', 'write the log, sealed up to now, as a bundle that can be verified anywhere')
    .requiredOption('--out <file>', 'where to write it, or - for stdout')
    .addOption(
      new Option('--event <position>', 'only this event, with its inclusion proof').conflicts('call'),
    )
    .option('--call <id>', 'only the events of this call, with their proofs')
    .option('--no-payloads', 'leave out arguments and results')
    .action(async (options: ExportOptions) => (await import('../audit/export.js')).exportBundle(options));

  adminCommand(audit, 'verify [bundle]', 'check the database, or a bundle, and name the first damaged event')
    .option('--bundle <file>', 'check this export, with no gateway and no database')
    .option('--key <key>', 'the public key that must have signed it, or a file that holds the key')
    .option('--checkpoint <file>', 'earlier checkpoints, which the log must extend')
    .action(async (file: string | undefined, options: VerifyOptions) => {
      if (file !== undefined && options.bundle !== undefined) throw new InputError('Name one bundle only.');
      await (await import('../audit/verify.js')).verify({ ...options, bundle: options.bundle ?? file });
    });

  adminCommand(audit, 'key', "print the log's public key").action((options: AdminOptions) =>
    show('key', options),
  );
  adminCommand(audit, 'checkpoint', 'print a signed checkpoint of the log as it is now').action(
    (options: AdminOptions) => show('checkpoint', options),
  );
  adminCommand(audit, 'status', 'show the state of sealing, of verification and of each sink').action(
    showStatus,
  );
  adminCommand(audit, 'prune', 'apply the retention settings now').action(prune);
  adminCommand(audit, 'erase <user>', "erase the arguments and results of one user's calls")
    .option('--yes', 'confirm that this cannot be undone')
    .action(erase);
}
