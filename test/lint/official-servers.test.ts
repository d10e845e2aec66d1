import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished } from 'vitest';
import { soundsDestructive } from '../../gateway/servers/suggest-class.js';
import { lintManifest } from '../../scanner/lint/index.js';
import { ROOT } from '../support/gateway.js';

it.each([['filesystem', tmpdir()], ['memory'], ['everything']])(
  'raises no alarm over the %s server',
  async (name, ...args) => {
    const script = join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
    // Some tools are listed only to a client with these capabilities.
    const client = new Client(
      { name: 'test', version: '1' },
      { capabilities: { sampling: {}, elicitation: { form: {}, url: {} }, roots: {} } },
    );
    onTestFinished(() => client.close());
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [script, ...args], stderr: 'ignore' }),
    );
    const { tools } = await client.listTools();
    const { prompts } = client.getServerCapabilities().prompts ? await client.listPrompts() : {};
    const { findings } = lintManifest({ tools, prompts, instructions: client.getInstructions() });

    expect(tools.length).toBeGreaterThan(5);
    expect(findings.filter(({ category }) => category === 'security')).toEqual([]);
    expect(tools.filter((tool) => tool.annotations?.readOnlyHint && soundsDestructive(tool))).toEqual([]);
  },
);
