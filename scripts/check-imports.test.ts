import { expect, test } from 'vitest';
import { wrongImports } from './check-imports.mjs';

test.each([
  ['cli/main.ts', "import { a } from '../scanner/a.js'; import fs from 'node:fs';", 0],
  ['gateway/mcp/a.ts', "import { a } from '../../core/a.js';", 0],
  ['admin/a.tsx', "import type { A } from '../core/model/api.js';", 0],
  ['gateway/a.ts', "import type { A } from '../scanner/a.js';", 1],
  ['gateway/a.ts', "await import('../scanner/a.js');", 1],
  ['core/a.ts', "export * from '../gateway/a.js';", 1],
  ['core/model/a.ts', "import { a } from '../db/a.js';", 1],
  ['admin/a.tsx', "import { ROLES } from '../core/model/api.js';", 1],
])('%s with %s breaks the direction %i times', (file, source, count) => {
  expect(wrongImports(file, source)).toHaveLength(count);
});
