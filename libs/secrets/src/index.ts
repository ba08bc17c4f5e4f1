export * from './identity-key.ts';
export * from './key-secret.ts';
export * from './keyring.ts';
export * from './mask-secrets.ts';
export * from './master-keys.ts';
export * from './secret-key.ts';
export * from './signing-key.ts';
