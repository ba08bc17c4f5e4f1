import { access } from '../access/section.ts';
import { accounts } from '../accounts/section.ts';
import { approvals } from '../approvals/section.ts';
import { audit } from '../audit/section.ts';
import { configuration } from '../configuration/section.ts';
import { connect } from '../connect/section.ts';
import { context } from '../context/section.ts';
import { freezes } from '../freezes/section.ts';
import { templates, tenants } from '../operator/section.ts';
import { myAccess } from '../oauth/section.ts';
import { overview } from '../overview/section.ts';
import { playground } from '../playground/section.ts';
import { review } from '../review/section.ts';
import { settings } from '../settings/section.ts';
import { sinks } from '../sinks/section.ts';
import { servers } from '../servers/section.ts';
import { tools } from '../tools/section.ts';
import type { Section } from './section.ts';

/** In the order of the navigation. */
export const TENANT_SECTIONS: readonly Section[] = [
  overview,
  servers,
  tools,
  review,
  approvals,
  access,
  freezes,
  playground,
  context,
  audit,
  sinks,
  connect,
  accounts,
  myAccess,
  settings,
  configuration,
];

export const OPERATOR_SECTIONS: readonly Section[] = [tenants, templates, audit];
