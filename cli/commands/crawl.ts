import type { Command } from 'commander';
import { collect } from '../admin-api.js';
import type { CrawlCommandOptions } from '../catalog/crawl.js';
import { parseCount } from '../option-values.js';

export function addSourceOptions(command: Command): Command {
  return command
    .option('--source <key>', 'a source to read in place of the default ones (repeatable)', collect)
    .option('--max-records <count>', 'the most records to take from each source (default: 100)', parseCount);
}

export function addCrawlCommand(program: Command): void {
  addSourceOptions(program.command('crawl'))
    .description('read server registries into a file for "catalog import"; needs no gateway')
    .requiredOption('--out <file>', 'the artifact to write; one that exists is continued')
    .option('--after <file>', 'go on from where this earlier artifact ends')
    .option('--contact <address>', 'your email address or URL, for the User-Agent')
    .option('--acknowledge-terms', 'state that you accept the terms of mcpservers.org')
    .option('--config <file>', 'a config file, for its scanner section')
    .option('--json', 'print one JSON value')
    .action(async (options: CrawlCommandOptions) =>
      (await import('../catalog/crawl.js')).crawlToFile(options),
    );
}
