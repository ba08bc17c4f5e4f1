import type { TenantKeys } from '@sluice/secrets';

export function encryptApprovalArguments({ storage }: TenantKeys, id: string, json: string): Buffer<ArrayBuffer> {
  return storage.encrypt(json, `approval ${id}`);
}

export function decryptApprovalArguments({ storage }: TenantKeys, id: string, ciphertext: Uint8Array): string {
  return storage.decrypt(ciphertext, `approval ${id}`).toString();
}
