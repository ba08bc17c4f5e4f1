import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import { LIMITS } from '@sluice/contracts';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSContext } from 'quickjs-emscripten-core';

// Node has WebAssembly, but only the types for browsers declare it.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Memory: new (pages: { initial: number; maximum: number }) => { grow(pages: number): number };
};

const PAGE_BYTES = 65_536;
/** The least that this build of QuickJS starts with. */
const INITIAL_PAGES = 256;
/** The engine's stack is well within the thread's, so that deep recursion is an error that the script can catch. */
const STACK_BYTES = 512 * 1024;

const wasmModule = new WebAssembly.Module(
  readFileSync(createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm')),
);

export interface Engine {
  readonly context: QuickJSContext;
  /** Whether its last request for more memory was refused. */
  isFull(): boolean;
}

export async function newEngine(): Promise<Engine> {
  // QuickJS's own memory limit doesn't hold in this build. The maximum of the memory does.
  const wasmMemory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: LIMITS.scriptMemoryBytes / PAGE_BYTES });
  const grow = wasmMemory.grow.bind(wasmMemory);
  let full = false;
  wasmMemory.grow = (pages) => {
    full = true;
    const before = grow(pages);
    full = false;
    return before;
  };

  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmModule, wasmMemory }));
  const context = quickJs.newRuntime({ maxStackSizeBytes: STACK_BYTES }).newContext();
  return { context, isFull: () => full };
}
