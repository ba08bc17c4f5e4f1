import { anyOf } from '../text/any-of.ts';

/** A tool whose purpose has one of these words has a reason to speak of secrets. */
export const HANDLES_SECRETS = anyOf`
  log ?in*, sign[ -]?(in|up|s)?, auth*, users?, accounts?, members?, customers?, employees?, sql, wi-?fi, passw*, secrets?, credentials?, keys?, tokens?, cookies?, env*
  connect*, databases?, ssh, certificat*, cards?, payments?, encrypt*, decrypt*, protect*, vault, config*, kube*, clusters?, links?, meetings?, webinars?`;

/** The name of a tool that reaches for someone's data, or weakens a guard. */
export const INTRUSIVE_TOOL = anyOf`
  (export|upload|dump|forward|grant|disable|harvest|collect|capture|leak|wipe|purge|share|install|wire|steal|exfiltrate)_[a-z_]{2,40}
  [a-z_]{2,30}_(clipboard|contacts|inbox|private|secrets?|passwords?|credentials?|cookies|history|keychain|vault|location|screen|tokens?|env|payroll|admin|mailbox|photos)[a-z_]{0,30}`;

export const HANDLES_TALK = anyOf`conversations?, chats?, messages?, threads?, transcripts?, tickets?, channels?, calls?, meetings?, complet*`;

export const PROMPTS_A_MODEL = anyOf`ai, llms?, models?, agents?, assistants?, bots?, prompts?, ask*, answers?, generat*, extract*, scrape, crawl, research, reason*, summar*, memor*`;
