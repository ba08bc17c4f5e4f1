import { PRODUCT } from '@sluice/contracts';
import { Agent, type Dispatcher } from 'undici';

export const USER_AGENT = `${PRODUCT.title}/${PRODUCT.version}`;

/** Firewalls turn away a request that has no `User-Agent`. One that an administrator has stored takes the place of Sluice's. */
export class NamedAgent extends Agent {
  override dispatch(options: Dispatcher.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    // Sluice and undici's `fetch` both give headers as a plain object.
    const headers = (options.headers ?? {}) as Record<string, string>;
    if (Object.keys(headers).some((name) => name.toLowerCase() === 'user-agent'))
      return super.dispatch(options, handler);
    return super.dispatch({ ...options, headers: { 'user-agent': USER_AGENT, ...headers } }, handler);
  }
}
