// Imports go one way: cli -> gateway, scanner -> core. The console takes only types, and only from core/model.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { parseSync } from 'oxc-parser';

const MAY_IMPORT = {
  cli: ['cli/', 'gateway/', 'scanner/', 'core/'],
  gateway: ['gateway/', 'core/'],
  scanner: ['scanner/', 'core/'],
  'core/model': ['core/model/'],
  core: ['core/'],
  admin: ['admin/'],
};

function importsOf(file, source) {
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module;
  return [
    ...staticImports.map(({ moduleRequest, entries }) => ({
      specifier: moduleRequest.value,
      typesOnly: entries.length > 0 && entries.every(({ isType }) => isType),
    })),
    ...staticExports
      .flatMap(({ entries }) => entries)
      .map(({ moduleRequest, isType }) => ({ specifier: moduleRequest?.value ?? '', typesOnly: isType })),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => ({
      specifier: source.slice(start + 1, end - 1),
    })),
  ];
}

export function wrongImports(file, source) {
  const layer = Object.keys(MAY_IMPORT).find((name) => file.startsWith(`${name}/`));
  return importsOf(file, source)
    .filter(({ specifier }) => specifier.startsWith('.'))
    .map(({ specifier, typesOnly }) => ({ target: posix.join(posix.dirname(file), specifier), typesOnly }))
    .filter(({ target, typesOnly }) => {
      if (layer === 'admin' && typesOnly && target.startsWith('core/model/')) return false;
      return !MAY_IMPORT[layer].some((allowed) => target.startsWith(allowed));
    })
    .map(({ target }) => `${file} must not import ${target}`);
}

if (process.argv[1]?.endsWith('check-imports.mjs')) {
  const files = ['admin', 'cli', 'core', 'gateway', 'scanner']
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.ts$|\/generated\//.test(file));
  const problems = files.flatMap((file) => wrongImports(file, readFileSync(file, 'utf8')));
  console.log(problems.join('\n') || `Imports go one way in all ${files.length} source files.`);
  process.exitCode = problems.length > 0 ? 1 : 0;
}
