import { defineConfig } from 'prisma/config';

export default defineConfig({
  schema: 'prisma/schema',
  migrations: { path: 'prisma/migrations' },
  // Generating the client needs no database, but the CLI insists on an address.
  datasource: { url: process.env.DATABASE_URL ?? 'postgresql://localhost/gatehouse' },
});
