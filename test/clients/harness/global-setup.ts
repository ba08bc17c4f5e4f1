import { startOfflineStack } from '@sluice/testing';
import { installClients } from './install.ts';

export default async function setUp() {
  await installClients();
  return startOfflineStack();
}
