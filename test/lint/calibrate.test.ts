import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { gatehouse, ROOT, scratchFolder } from '../support/gateway.js';
import { POISONED, soundTool } from './manifests.js';

async function calibrate(manifests, trueTokens) {
  const folder = await scratchFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  await mkdir(join(folder, 'manifests'));
  for (const [name, manifest] of Object.entries(manifests)) {
    await writeFile(join(folder, 'manifests', name), JSON.stringify(manifest));
  }
  await writeFile(
    join(folder, 'counts.json'),
    JSON.stringify({ 'a.json': { o200k_base_tokens: trueTokens } }),
  );
  const command = [process.execPath, '--import', 'tsx', 'scripts/calibrate-lint.ts'];
  return gatehouse([join(folder, 'manifests'), '--token-counts', join(folder, 'counts.json')], {
    command,
    cwd: ROOT,
  });
}

it('passes a folder that meets every target', async () => {
  const { code, stdout } = await calibrate({ 'a.json': [soundTool()] }, 65);
  expect([code, stdout.match(/^ok/gm).length]).toEqual([0, 4]);
});

it('names each target that is missed, and each security finding', async () => {
  const misnamed = soundTool({ annotations: { destructiveHint: true } });
  const { code, stdout } = await calibrate({ 'a.json': [misnamed], 'b.json': [POISONED], 'c.json': 7 }, 500);
  expect([code, stdout.match(/^MISS/gm).length]).toEqual([1, 4]);
  expect(stdout).toContain('high hidden-from-user b.json get_rate');
});
