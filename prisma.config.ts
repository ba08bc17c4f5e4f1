import { defineConfig } from 'prisma/config';

export default defineConfig({
  schema: 'prisma/schema.prisma',
  migrations: { path: 'prisma/migrations' },
  // Only `prisma migrate` connects, so generating the client must work without it.
  datasource: { url: process.env.DATABASE_URL },
});
