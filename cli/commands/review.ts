import { type Command, Option } from 'commander';
import { REVIEW_PROFILES } from '../../core/model/review.js';
import type { ReviewFlags } from '../review/run.js';

export function addReviewCommand(program: Command): void {
  program
    .command('review')
    .description('review a server.json before its server is let in; needs no gateway')
    .argument('<server.json>', 'a file with one server or a list of them; or npm:NAME, pypi:NAME or a URL')
    .addOption(
      new Option('--profile <name>', 'which rules to apply').choices(REVIEW_PROFILES).default('generic'),
    )
    .option('--listed', "the entry is in ToolHive's registry already")
    .option('--against <old>', 'review only what changed since this older server.json')
    .option('--offline', 'judge the file alone, and contact nothing')
    .option('--allow-private', "contact the file's remotes even at private or loopback addresses")
    .option('--config <file>', 'a config file, for its scanner section')
    .option('--json', 'print one JSON value instead of Markdown')
    .addHelpText('after', '\nExits with 0 for APPROVE, and with 1 for REQUEST_CHANGES or REJECT.')
    .action(async (target: string, flags: ReviewFlags) =>
      (await import('../review/run.js')).review(target, flags),
    );
}
