import { randomBytes } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { referenceServer, type Stack, textReply, tool, type Wire } from '@sluice/testing';

export const SETTINGS = { maskInResults: ['email'] };
export const EMAIL = 'ada@example.com';

const rows = (count: number, row: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => row(at)).join('\n');

/** Each is over the default limit, and meets another of the clients' own limits first: characters, lines or bytes. */
export const LONG_TEXTS = {
  prose: rows(
    900,
    (at) =>
      `Entry ${at}: the "night" shift checked the pumps and the gates, and found everything in order, as on most other nights of the year.`,
  ),
  lines: rows(9000, (at) => `${at},${at % 7}`),
  japanese: rows(900, (at) => `${at}: 夜勤の担当者はポンプと水門を点検し、すべて正常であることを確認しました。`),
};

/** This is under every client's limit for a result, and over Claude Code's for an error. */
export const LETTER = LONG_TEXTS.prose.slice(0, 15_000);

const readOnly = { annotations: { readOnlyHint: true } };
const strict = (...members: string[]) => ({
  outputSchema: {
    type: 'object',
    properties: Object.fromEntries(members.map((member) => [member, { type: 'string' }])),
    required: members,
    additionalProperties: false,
  },
});
const takes = (name: string) => ({
  inputSchema: { type: 'object', properties: { [name]: { type: 'string' } }, required: [name] },
});
const structured = (value: object, text = JSON.stringify(value)) => ({
  result: { content: [{ type: 'text', text }], structuredContent: value },
});

/** The tools that the cases call, each with its answer. */
const DESK: Record<string, [fields: object, answer: (input: Wire) => Wire]> = {
  get_journal: [{ ...readOnly, ...takes('kind') }, ({ kind }) => textReply(LONG_TEXTS[kind])],
  get_report: [{ ...readOnly, ...strict('body') }, () => structured({ body: LONG_TEXTS.prose }, LONG_TEXTS.prose)],
  get_mailbox: [
    { ...readOnly, ...strict('body') },
    () => structured({ body: `${EMAIL}\n${LETTER}` }, `${EMAIL}\n${LETTER}`),
  ],
  get_note: [readOnly, () => textReply(`Ada Lovelace, ${EMAIL}`)],
  get_contact: [readOnly, () => structured({ name: 'Ada Lovelace', email: EMAIL })],
  get_customer: [{ ...readOnly, ...strict('name', 'email') }, () => structured({ name: 'Ada Lovelace', email: EMAIL })],
  get_both: [readOnly, () => structured({ from: 'the-structure' }, 'the-text')],
  get_estimate: [{ ...takes('job'), ...strict('estimate') }, () => structured({ estimate: 'three-weeks' })],
  issue_refund: [{ ...takes('order'), ...strict('refunded') }, ({ order }) => structured({ refunded: order })],
  send_parcel: [{ ...takes('to'), ...strict('status') }, () => structured({ status: 'parcel-sent' })],
};

const WEATHER = [
  tool('get_forecast', { description: 'Gives the weather forecast for a city.', ...readOnly, ...takes('city') }),
  tool('get_alerts', { description: 'Lists warnings of severe weather.', ...readOnly }),
];

const OFFICES =
  'billing builds calendar chat crm design fleet helpdesk hiring legal logs payroll stock surveys travel wiki';
const VERBS = 'archive assign close copy count create delete export get list move update'.split(' ');
const NOUNS = 'account board comment draft event folder group label member project record'.split(' ');

function officeTools(office: string) {
  return NOUNS.flatMap((noun) =>
    VERBS.map((verb) =>
      tool(`${verb}_${noun}`, { description: `Use it to ${verb} a ${noun} in ${office}.`, ...takes('id') }),
    ),
  );
}

/** A PNG of 30 KB: noise, which doesn't compress. */
function noisePicture(): Buffer {
  const uint32 = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
  };
  const pixels = Buffer.concat(Array.from({ length: 100 }, () => Buffer.concat([Buffer.of(0), randomBytes(300)])));
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([uint32(100), uint32(100), Buffer.of(8, 2, 0, 0, 0)])),
    chunk('IDAT', deflateSync(pixels)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** A tenant with the cases' tools, and others up to `size`. Its settings are the defaults, but that it masks email addresses. */
export async function openCatalog(stack: Stack, size = 0) {
  const tenant = await stack.tenant();
  await tenant.admin.put('settings', SETTINGS);
  const add = async (name: string, tools: unknown[]) => {
    const upstream = await stack.upstream({ tools });
    await tenant.addServer(name, { url: upstream.url });
    return upstream;
  };

  const folder = await mkdtemp(join(tmpdir(), 'sluice-pictures-'));
  stack.own({ stop: () => rm(folder, { recursive: true }) });
  const picture = { path: join(folder, 'noise.png'), bytes: noisePicture() };
  await writeFile(picture.path, picture.bytes);

  const deskTools = Object.entries(DESK).map(([name, [fields]]) => tool(name, { ...fields }));
  const [desk, meteo] = await Promise.all([
    add('desk', deskTools),
    add('meteo', WEATHER),
    tenant.addServer('files', { ...referenceServer('filesystem', folder), shareable: true }),
  ]);
  /** The server answers `get_estimate` for a job only once the job's promise here has resolved. */
  const jobs = new Map<string, Promise<void>>();
  desk.scripts['tools/call'] = async ({ params }: Wire) => {
    await jobs.get(params.arguments?.job);
    return DESK[params.name][1](params.arguments);
  };
  meteo.scripts['tools/call'] = ({ params }: Wire) => textReply(`Sleet in ${params.arguments.city}.`);

  const missing = size - (await tenant.admin.all('tools')).length;
  const offices = missing > 0 ? OFFICES.split(' ') : [];
  const share = (at: number) => Math.floor((missing + at) / offices.length);
  await Promise.all(offices.map((office, at) => add(office, officeTools(office).slice(0, share(at)))));
  const callsWith = (value: string) => desk.calls.filter(({ body }) => body.includes(`"${value}"`));
  return { tenant, callsWith, jobs, picture };
}

export type Catalog = Awaited<ReturnType<typeof openCatalog>>;
