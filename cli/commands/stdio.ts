import type { Command } from 'commander';

export function addStdioCommand(program: Command): void {
  program
    .command('stdio')
    .description('bridge a client that can only start a process to GATEHOUSE_URL, as GATEHOUSE_TOKEN')
    .action(async () => {
      const { runBridge } = await import('../stdio/run.js');
      await runBridge();
    });
}
