import type { Command } from 'commander';
import { AdminApi, adminCommand, type AdminOptions } from '../admin-api.js';
import { note, print, printJson } from '../output.js';

export function addSignInCommand(program: Command): void {
  adminCommand(
    program,
    'sign-in [user]',
    'make a one-time link to the console, for you or another user',
  ).action(async (user: string | undefined, options: AdminOptions) => {
    const made = await (
      await AdminApi.connect(options)
    ).send<{ link: string }>('POST', '/sign-in-links', { user });
    if (options.json) return printJson(made);
    note('This link works once, within 24 hours:');
    return print(made.link);
  });
}
