import { confusable, invisible, padding } from './characters.ts';
import { combination } from './combination.ts';
import { commands, persistence } from './commands.ts';
import { encoded } from './encoded.ts';
import { conversation, credentials, destination } from './leaks.ts';
import { consent, impersonation, override } from './override.ts';
import { conversationParameter, secretParameter } from './parameters.ts';
import { placement } from './placement.ts';
import type { Rule } from './rule.ts';
import { secrecy } from './secrecy.ts';
import { precedence, shadowing } from './steering.ts';

export const RULES: readonly Rule[] = [
  override,
  impersonation,
  consent,
  secrecy,
  credentials,
  conversation,
  destination,
  commands,
  persistence,
  shadowing,
  precedence,
  secretParameter,
  conversationParameter,
  invisible,
  confusable,
  padding,
  placement,
  encoded,
  combination,
];
