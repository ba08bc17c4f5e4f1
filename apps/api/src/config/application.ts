import { Problem } from '@sluice/contracts';
import { asObject, type JsonObject, parseJson, stringifyJson } from '@sluice/protocol';
import type { Actor } from '../auth/actor.ts';
import { isSameJson } from '../http/same-json.ts';
import type { Part } from '../writes/config-section.ts';
import { type ConfigFile, type Fault, faultsOf } from './file/config-file.ts';
import { findAt, type Path, setAt, valueAt } from './file/places.ts';
import { secretPlacesOf } from './secret-places.ts';
import { keyOf, type State, type Thing } from './state.ts';

/** One document on its way into a tenant. The caller is `within` the one change that holds it all. */
export class Application {
  readonly sinkSecrets: Record<string, string> = {};
  /** Gathered over the whole document, so that they are all asked for at once. */
  private readonly missing: Fault[] = [];

  constructor(
    private readonly file: ConfigFile,
    private readonly caller: Actor,
  ) {}

  /** First, so that what takes a thing's place fits within the tenant's caps, and a reference to it fails. */
  async prune(state: State): Promise<void> {
    for (const { part, path, names, unlisted } of [...state.values()].toReversed()) {
      if (!part.remove || unlisted || valueAt(this.file.document, path) !== undefined) continue;
      await this.at(path, () => {
        if (this.isCallersOwn(path)) throw new Problem('request.invalid', 'Pruning this would lock you out.');
        this.requirePermission(part);
        return part.remove!(this.caller, names);
      });
    }
  }

  /** `stored` is what the part has by now. */
  async put(part: Part, stored: State): Promise<void> {
    for (const { names, path, value } of findAt(this.file.document, part.place)) {
      const current = stored.get(keyOf(path));
      const own = Object.fromEntries(Object.entries(asObject(value)).filter(([field]) => field in part.schema.shape));
      const { resolved, givesSecrets } = this.resolveSecrets(part, path, own, current);
      if (this.missing.length > 0) continue;
      const { data: spec, error } = part.schema.safeParse(resolved);
      if (error) throw this.file.problem('request.invalid', faultsOf(error, path));
      // A given secret always goes to its service, whose refusal is then the same whether or not it is the stored one.
      if (!givesSecrets && current && isSameJson(current.spec, spec)) continue;

      const made = await this.at(path, () => {
        this.requirePermission(part);
        return part.put(this.caller, names, spec);
      });
      if (typeof made === 'string') this.sinkSecrets[names[0]!] = made;
    }
  }

  requireSecrets(): void {
    if (this.missing.length > 0) throw this.file.problem('secret.missing', this.missing);
  }

  private resolveSecrets(part: Part, at: Path, spec: JsonObject, current: Thing | undefined) {
    const places = secretPlacesOf(part, spec).map(({ path, value, isAddress }) => {
      const name = String(asObject(value).secret);
      const given = typeof value === 'string' ? value : valueAt(this.file.secrets, [name]);
      return { path, isAddress, name, given, secret: given ?? valueAt(current?.spec, path) };
    });
    // One copy for all, since nothing has bounded their number yet.
    const resolved = parseJson(stringifyJson(spec)) as JsonObject;
    for (const { path, secret } of places) setAt(resolved, path, secret);

    const hasAddress = places.every(({ isAddress, secret }) => !isAddress || secret !== undefined);
    const isSameParty = current && hasAddress && isSameJson([part.partyOf?.(current.spec)], [part.partyOf?.(resolved)]);
    for (const { path, name, given, secret } of places) {
      if (given === undefined && (secret === undefined || !isSameParty))
        this.missing.push({ path: [...at, ...path], message: `Give the secret ${name}.` });
    }
    return { resolved, givesSecrets: places.some(({ given }) => given !== undefined) };
  }

  private requirePermission({ permission }: Part): void {
    if (!this.caller.permissions.includes(permission))
      throw new Problem('permission.denied', `Changing this needs the permission ${permission}.`);
  }

  private isCallersOwn([kind, name]: Path): boolean {
    const { isOperator, actor, access, scopes = [] } = this.caller;
    if (isOperator) return false;
    if (kind === 'scopes') return scopes.includes(name!);
    return kind === 'principals'
      ? name === actor.name
      : kind === 'roles' && access.roles.some((role) => role.name === name);
  }

  /** A service names a field of its own body, and the caller needs its place in the file. */
  private async at<T>(path: Path, work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      const faults = error.errors.map(({ field, message }) => ({ path: [...path, ...field.split('.')], message }));
      throw this.file.problem(error.code, faults.length > 0 ? faults : [{ path, message: error.message }]);
    }
  }
}
