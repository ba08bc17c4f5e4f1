export * from './locked-window.ts';
export * from './window-rows.ts';
export * from './window-store.ts';
