// The sealer has a thread of its own, which imports this, and so loads neither Nest nor Prisma.
export { Sealer } from './audit/sealer.ts';
