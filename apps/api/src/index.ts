export { ApiModule } from './api.module.ts';
export { configureApi } from './http/configure-api.ts';
export { describeApi } from './http/openapi.ts';
export { upgradeSecrets } from './upgrade/upgrade-secrets.ts';
