import { CountReporter } from '../../count-reporter.ts';
import { DRIVERS } from './drivers.ts';

/** A case is a client's if its name begins with the client's. */
export default class extends CountReporter {
  constructor() {
    super('clients', ({ fullName }) => Object.values(DRIVERS).find(({ name }) => fullName.startsWith(name))?.name);
  }
}
