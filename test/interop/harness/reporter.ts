import { CountReporter } from '../../count-reporter.ts';

/** A case's outermost suite is named for its program, up to any comma. */
export default class extends CountReporter {
  constructor() {
    super('programs', ({ fullName }) => fullName.split(/,| > /)[0]);
  }
}
