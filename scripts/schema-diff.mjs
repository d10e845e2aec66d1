// Turns the difference between two Prisma schemas into SQL, with the WebAssembly build of Prisma's engine.
// Its API is internal: upgrade @prisma/schema-engine-wasm together with prisma.
import { readdir, readFile } from 'node:fs/promises';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as wasm from '@prisma/schema-engine-wasm/schema_engine_bg';

export async function readSchema() {
  const folder = new URL('../prisma/schema/', import.meta.url);
  const files = await Promise.all(
    (await readdir(folder)).map((name) => readFile(new URL(name, folder), 'utf8')),
  );
  return files.join('\n');
}

/** `before` is undefined for an empty database. The engine needs a `connection`, but changes nothing there. */
export async function schemaDiff(before, after, connection) {
  const bindings = import.meta.resolve('@prisma/schema-engine-wasm/schema_engine_bg');
  const bytes = await readFile(new URL('schema_engine_bg.wasm', bindings));
  const { instance } = await WebAssembly.instantiate(bytes, { './schema_engine_bg.js': wasm });
  wasm.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();

  const adapter = bindMigrationAwareSqlAdapterFactory(
    new PrismaPg({ ...connection, allowExitOnIdle: true, idleTimeoutMillis: 1 }),
  );
  const engine = await wasm.SchemaEngine.new({ datamodels: [['schema.prisma', after]] }, () => {}, adapter);
  const model = (content) => ({ tag: 'schemaDatamodel', files: [{ path: 'schema.prisma', content }] });
  const { stdout } = await engine.diff({
    from: before === undefined ? { tag: 'empty' } : model(before),
    to: model(after),
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return stdout;
}
