import type { TenantKeys } from '@sluice/secrets';

export function sealApprovalArguments({ storage }: TenantKeys, id: string, json: string): Buffer<ArrayBuffer> {
  return storage.seal(json, `approval ${id}`);
}

export function openApprovalArguments({ storage }: TenantKeys, id: string, sealed: Uint8Array): string {
  return storage.open(sealed, `approval ${id}`).toString();
}
