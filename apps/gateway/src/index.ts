export { GatewayModule } from './gateway.module.ts';
export type { LargeGateway, Siblings } from './siblings/siblings.ts';
