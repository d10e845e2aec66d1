import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readNpmConfig } from './npm-config.js';

async function homeWith(files: Record<string, string>) {
  const home = await mkdtemp(join(tmpdir(), 'npm-config-'));
  onTestFinished(() => rm(home, { recursive: true }));
  for (const [name, text] of Object.entries(files)) await writeFile(join(home, name), text);
  return { HOME: home, npm_config_globalconfig: join(home, 'global') };
}

test('with no settings, the public registry is used', async () => {
  const env = await homeWith({});
  const npmSays = execFileSync('npm', ['config', 'get', 'registry'], {
    env: { ...env, PATH: process.env.PATH },
    cwd: env.HOME,
  });
  expect(await readNpmConfig(env)).toEqual({
    registry: String(npmSays).trim(),
    strictSSL: true,
  });
});

test('reads registries, credentials, certificates and the proxy, and nothing else', async () => {
  const env = await homeWith({
    'ca.pem': 'CERTIFICATES',
    '.npmrc': [
      '; a comment = with an equals sign',
      'registry = https://npm.example.com/ # trailing',
      '@team:registry="https://team.example.com/"',
      '//team.example.com/:_authToken=${TEAM_TOKEN}',
      '//npm.example.com/:_auth=dTpw==',
      'cafile=~/ca.pem',
      'https-proxy=http://proxy.example.com:3128',
      'noproxy[]=a.example.com',
      'noproxy[]=b.example.com',
      'strict-ssl=false',
      'cache=/elsewhere',
    ].join('\r\n'),
  });
  expect(await readNpmConfig({ ...env, TEAM_TOKEN: 'se$&cret' })).toEqual({
    registry: 'https://npm.example.com/',
    '@team:registry': 'https://team.example.com/',
    '//team.example.com/:_authToken': 'se$&cret',
    '//npm.example.com/:_auth': 'dTpw==',
    ca: ['CERTIFICATES'],
    proxy: 'http://proxy.example.com:3128',
    noProxy: 'a.example.com,b.example.com',
    strictSSL: false,
  });
});

test("variables win over the user's file, which wins over the global one", async () => {
  const env = await homeWith({
    global: 'registry=https://global.example.com\n@a:registry=https://global.example.com\nca="one\\ntwo"',
    '.npmrc': 'registry=https://user.example.com\n@a:registry=https://user.example.com',
  });
  expect(
    await readNpmConfig({
      ...env,
      NPM_CONFIG_REGISTRY: 'https://variable.example.com',
      'npm_config_//variable.example.com/:_authToken': 'token',
    }),
  ).toMatchObject({
    registry: 'https://variable.example.com',
    '@a:registry': 'https://user.example.com',
    '//variable.example.com/:_authToken': 'token',
    ca: ['one\ntwo'],
  });
});

test('a missing certificate file is named', async () => {
  const env = await homeWith({ '.npmrc': 'cafile=~/absent.pem' });
  await expect(readNpmConfig(env)).rejects.toThrow(/cafile.*absent\.pem/);
});
