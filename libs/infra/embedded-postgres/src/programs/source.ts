export const OLDEST_MAJOR = 15;

/** Somewhere to fetch PostgreSQL from when none is installed. */
export interface Source {
  readonly name: string;
  /** Where the programs lie within the folder that `install` filled. */
  readonly binPath: string;
  /** Every start that uses this source's build logs this notice. */
  readonly notice?: string;
  /** Whether this machine can ask the source for a major version, or for any if undefined. */
  offers(major: number | undefined): Promise<boolean>;
  install(folder: string, major: number | undefined): Promise<void>;
}
