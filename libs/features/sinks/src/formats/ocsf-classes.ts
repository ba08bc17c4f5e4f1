import { isIP } from 'node:net';
import { type AuditActor, type AuditRecord, OCSF_CLASS_OF_FAMILY, PRODUCT } from '@sluice/contracts';

interface Activity {
  readonly id: number;
  /** The activity "Other" has no name of its own, and takes the name of the kind. */
  readonly name?: string;
}

export interface OcsfClass {
  readonly uid: number;
  readonly name: string;
  readonly category: string;
  readonly activity: Activity;
  readonly attributes?: object;
}

const OTHER: Activity = { id: 99 };
const IDENTITY = 'Identity & Access Management';
const APPLICATION = 'Application Activity';
const MAX_IP = 40;

export const BASE_EVENT: OcsfClass = { uid: 0, name: 'Base Event', category: 'Uncategorized', activity: OTHER };

const DATA_ACTIVITIES = byVerb([
  [1, 'Create', ['create', 'open']],
  [2, 'Read', ['read', 'get', 'list', 'search', 'export']],
  [3, 'Update', ['update']],
  [4, 'Delete', ['delete', 'revoke', 'prune', 'erase']],
]);
const AUTH_ACTIVITIES = byVerb([
  [1, 'Logon', ['signin', 'failure']],
  [2, 'Logoff', ['signout']],
  [3, 'Authentication Ticket', ['token']],
]);
const LIFECYCLE_ACTIVITIES = byVerb([
  [3, 'Start', ['up']],
  [4, 'Stop', ['down']],
  [8, 'Update', ['indexed']],
]);

const USER_TYPES: Record<AuditActor['kind'], object> = {
  anonymous: { type_id: 0, type: 'Unknown' },
  user: { type_id: 1, type: 'User' },
  operator: { type_id: 2, type: 'Admin' },
  system: { type_id: 3, type: 'System' },
  agent: { type_id: 4, type: 'Service' },
};

const CLASSES = { apiActivity, authentication, entityManagement, lifecycle };

export function classify(record: AuditRecord): OcsfClass {
  const words = record.kind.split('.');
  return CLASSES[OCSF_CLASS_OF_FAMILY.get(words[0]!) ?? 'apiActivity'](record, words.at(-1)!);
}

function apiActivity(record: AuditRecord, verb: string): OcsfClass {
  const attributes = {
    ...origin(record),
    // The class demands a source, even of a record that came by no network.
    src_endpoint: source(record) ?? { name: 'unknown' },
    api: { operation: record.kind, service: { name: record.server ?? PRODUCT.name } },
    resources: record.tool === null ? undefined : [{ name: record.tool, type: record.kind.split('.')[0] }],
  };
  const activity = DATA_ACTIVITIES.get(verb) ?? OTHER;
  return { uid: 6003, name: 'API Activity', category: APPLICATION, activity, attributes };
}

function entityManagement(record: AuditRecord, verb: string): OcsfClass {
  const [family, thing = family] = record.kind.split('.');
  const type = family === 'admin' ? thing : family;
  const name = record.target ?? record.tool ?? record.server ?? record.tenant;
  const attributes = { ...origin(record), entity: { name, type } };
  const activity = DATA_ACTIVITIES.get(verb) ?? OTHER;
  return { uid: 3004, name: 'Entity Management', category: IDENTITY, activity, attributes };
}

function authentication(record: AuditRecord, verb: string): OcsfClass {
  const attributes = { ...origin(record), user: user(record.actor), service: { name: PRODUCT.name } };
  const activity = AUTH_ACTIVITIES.get(verb) ?? OTHER;
  return { uid: 3002, name: 'Authentication', category: IDENTITY, activity, attributes };
}

// The class has no actor. These records are the worker's own findings.
function lifecycle(record: AuditRecord, verb: string): OcsfClass {
  const attributes = { app: { name: record.server ?? record.target ?? PRODUCT.name } };
  const activity = LIFECYCLE_ACTIVITIES.get(verb) ?? OTHER;
  return { uid: 6002, name: 'Application Lifecycle', category: APPLICATION, activity, attributes };
}

function origin(record: AuditRecord): object {
  const actor = { user: user(record.actor), app_name: record.actor.client ?? undefined };
  return { actor, src_endpoint: source(record) };
}

function user({ id, name, kind }: AuditActor): object {
  return { name, uid: id ?? undefined, ...USER_TYPES[kind] };
}

function source({ sourceIp }: AuditRecord): object | undefined {
  if (sourceIp === null) return undefined;
  return isIP(sourceIp) && sourceIp.length <= MAX_IP ? { ip: sourceIp } : { name: sourceIp };
}

function byVerb(rows: [id: number, name: string, verbs: string[]][]): ReadonlyMap<string, Activity> {
  return new Map(rows.flatMap(([id, name, verbs]) => verbs.map((verb) => [verb, { id, name }])));
}
