// A program that gives up the right to connect to the database's and Redis's ports, and then becomes the program that its
// further arguments name. A command that has the network shares the host's, where a mount namespace hides nothing. The
// kernel's Landlock does, for a process and all that it starts: see landlock(7).
import { writeSync } from 'node:fs';
import { constants } from 'node:os';
import type { Store } from '@sluice/egress';
import koffi from 'koffi';

export interface PortsToClose {
  readonly stores: readonly Store[];
  /** How many descriptors, from 0 on, the next program is to inherit. */
  readonly descriptors: number;
}

const SYSCALL = { createRuleset: 444, addRule: 445, restrictSelf: 446 } as const;
const [ASK_VERSION, RULE_NET_PORT, ACCESS_CONNECT_TCP, SCOPE_ABSTRACT_SOCKETS] = [1, 2, 2n, 1n];
const [VERSION_WITH_PORTS, VERSION_WITH_SCOPES] = [4, 6];
const [PR_SET_NO_NEW_PRIVS, F_SETFD, SIG_DFL] = [38, 2, 0];

type Call = (...args: unknown[]) => number;
const libc = koffi.load(null);
const declare = (prototype: string) => libc.func(prototype) as Call;

const [settings, ...command] = process.argv.slice(2);
const { stores, descriptors } = JSON.parse(settings!) as PortsToClose;
const createRuleset = declare('int syscall(long, void *, long, long)');
const version = createRuleset(SYSCALL.createRuleset, null, 0, ASK_VERSION);

if (version >= VERSION_WITH_PORTS) {
  closePorts(new Set(stores.map(({ port }) => port)));
} else if (stores.some(({ hasPassword }) => !hasPassword)) {
  fail(
    "Sluice did not run the command, since it could connect to the database or Redis, which has no password. Give both a password, or set the command's network to false, or use Linux 6.7 or later with Landlock.",
  );
}

// Node has marked every descriptor to be closed on exec, and ignores SIGPIPE, which the next program would inherit.
const fcntl = declare('int fcntl(int, int, int)');
for (let descriptor = 0; descriptor < descriptors; descriptor++) fcntl(descriptor, F_SETFD, 0);
declare('long signal(int, long)')(constants.signals.SIGPIPE, SIG_DFL);
check('execvp', declare('int execvp(const char *, const char **)')(command[0], [...command, null]));

/** Landlock knows only what is allowed, so each other port gets a rule. Abstract sockets, such as X11's, are closed too. */
function closePorts(closed: ReadonlySet<number | undefined>): void {
  const handled = BigUint64Array.of(
    0n,
    ACCESS_CONNECT_TCP,
    version >= VERSION_WITH_SCOPES ? SCOPE_ABSTRACT_SOCKETS : 0n,
  );
  const ruleset = check(
    'landlock_create_ruleset',
    createRuleset(SYSCALL.createRuleset, handled, handled.byteLength, 0),
  );
  const addRule = declare('int syscall(long, long, long, void *, long)');
  const rule = BigUint64Array.of(ACCESS_CONNECT_TCP, 0n);
  for (let port = 0; port <= 65_535; port++) {
    rule[1] = BigInt(port);
    if (!closed.has(port)) check('landlock_add_rule', addRule(SYSCALL.addRule, ruleset, RULE_NET_PORT, rule, 0));
  }
  check('prctl', declare('int prctl(int, long, long, long, long)')(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  check('landlock_restrict_self', declare('int syscall(long, long, long)')(SYSCALL.restrictSelf, ruleset, 0));
}

function check(name: string, result: number): number {
  return result >= 0
    ? result
    : fail(`Sluice could not confine the command: ${name} failed with errno ${koffi.errno()}.`);
}

function fail(message: string): never {
  writeSync(2, `${message}\n`);
  process.exit(1);
}
