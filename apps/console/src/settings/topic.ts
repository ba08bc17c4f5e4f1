import type { paths } from '../generated/api.ts';

export type Settings = Required<
  paths['/v1/tenants/{tenant}/settings']['get']['responses'][200]['content']['application/json']
>;

export interface TopicProps {
  readonly settings: Settings;
  /** Changes these settings, and keeps the rest. */
  readonly save: (change: Partial<Settings>) => Promise<unknown>;
}
