const KEY = 'sluice-tenant';

export function rememberedTenant(): string {
  return localStorage.getItem(KEY) ?? '';
}

export function rememberTenant(tenant: string): void {
  localStorage.setItem(KEY, tenant);
}
