import { effectOf } from '@sluice/catalog';
import { describe, expect, it } from 'vitest';
import { BadPattern, SearchIndex } from '../src/index.ts';

const CATALOG = {
  notion: {
    'notion-search': 'Searches the workspace.',
    'notion-create-pages': 'Creates pages.',
    'notion-get-users': 'List all users',
  },
  'github-work': {
    create_issue: 'Creates an issue in a repository.',
    list_issues: 'Lists the issues of a repository.',
    search_code: 'Searches code across repositories.',
    delete_file: 'Deletes a file from a repository.',
    get_file_contents: 'Gets a file.',
    list_branches: 'Lists branches.',
  },
  slack: {
    CHAT_POST_MESSAGE: 'Sends a message to a channel.',
    CHAT_DELETE: 'Deletes a message from a conversation.',
    CONVERSATIONS_LIST: 'Lists all channels.',
    REMINDERS_DELETE: 'Deletes a reminder.',
  },
  maps: {
    geocode: '将地址解析为经纬度坐标',
    set_connection: 'Frozen: set more.',
    ping: 'Set a connection, and more frozen.',
  },
};

function toolOf(server, tool, description, more = {}) {
  return { name: `${server}__${tool}`, server, tool, description, effect: effectOf(tool, {}), ...more };
}

function searching(catalog = CATALOG, { extra = [], aliases = {} } = {}) {
  const tools = Object.entries(catalog).flatMap(([server, own]) =>
    Object.entries(own).map(([tool, text]) => toolOf(server, tool, text)),
  );
  const servers = Object.keys(catalog).map((name) => ({ name, description: '', aliases: aliases[name] ?? [] }));
  const index = new SearchIndex([...tools, ...extra], servers);
  const search = (query, more = {}) => index.search({ query, limit: 5, ranker: 'default', ...more });
  return { search, find: (query, more = {}) => search(query, more).hits.map(({ tool }) => tool.tool) };
}

const { search, find } = searching();

describe('the default ranker', () => {
  it.each([
    ['createIssue', 'create_issue'],
    ['chat.postMessage', 'CHAT_POST_MESSAGE'],
    ['slack send message', 'CHAT_POST_MESSAGE'],
    ['list brnaches', 'list_branches'],
    ['file a bug', 'create_issue'],
    ['Post "delete the issue" to #general', 'CHAT_POST_MESSAGE'],
    ['open an issue saying the Shopify webhook times out', 'create_issue'],
    ['search code kubernetes', 'search_code'],
    ['Create an issue for the release on Monday', 'create_issue'],
    ['slack', 'CONVERSATIONS_LIST'],
    ['经纬度', 'geocode'],
  ])('finds for %j the tool %s', (query, tool) => expect(find(query)[0]).toBe(tool));

  it.each([
    'jira create issue',
    'create issue in linear',
    'createIssueGitlab',
    'Send a Teams message to the group',
    'zorblat create issue',
  ])("gives no other app's tool for %j", (query) =>
    expect(search(query)).toMatchObject({ hits: [], absentApp: expect.any(String) }),
  );

  it.each(['github delete branch', 'slack upload file', 'notion delete page'])(
    'finds nothing for %j, which the app cannot do',
    (query) => expect(search(query)).toMatchObject({ hits: [], absentApp: undefined }),
  );

  it('knows a server by its aliases, in the query and as the server argument', () => {
    const aliased = searching(
      { tracker: { add_ticket: 'Adds a ticket.' }, desk: { create_ticket: '' } },
      { aliases: { tracker: ['Jira'] } },
    );

    expect(aliased.find('jira create ticket')).toEqual(['add_ticket']);
    expect(aliased.find('create ticket', { server: 'jira' })).toEqual(['add_ticket']);
    expect(aliased.search('create ticket', { server: 'asana' })).toMatchObject({ hits: [], absentApp: 'asana' });
  });

  it('takes a server for the app that its tools speak of', () => {
    const { find: within } = searching({
      vcs: { list_issues: 'Lists Gitlab issues.', get_job: 'Gets a GitLab job.', add_note: 'Adds a note.' },
    });

    expect(within('gitlab add note')[0]).toBe('add_note');
  });

  it('finds by meaning what shares no word with the query, but not in an absent app', () => {
    const similarity = ({ tool }) => Number(tool === 'list_branches');

    expect(find('zorblat')).toEqual([]);
    expect(find('zorblat', { similarity })).toEqual(['list_branches']);
    expect(find('bitbucket list branches', { similarity })).toEqual([]);
  });
});

describe.each(['default', 'strict'])('the %s ranker', (ranker) => {
  it('puts a deleting tool first only when asked to delete', () => {
    expect(find('chat message', { ranker })[0]).toBe('CHAT_POST_MESSAGE');
    expect(find('reminder', { ranker })).toEqual([]);
    expect(find('delete reminder', { ranker })[0]).toBe('REMINDERS_DELETE');
  });

  it("scores Sluice's own four words in names only", () => {
    expect(find('connection', { ranker })).toEqual(['set_connection']);
    expect(find('frozen', { ranker })).toEqual([]);
  });

  it('tells variants apart by what they freeze', () => {
    const extra = ['HR', 'LEGAL'].map((folder, at) =>
      toolOf('drive', `v${at}`, 'Searches files.', { variantOf: 'search_files', shownPinned: { folder_id: folder } }),
    );

    expect(searching({ drive: {} }, { extra }).find('search legal files', { ranker })[0]).toBe('v1');
  });

  it('breaks ties by code point', () => {
    expect(searching({ s: { b_report: '', C_report: '' } }).find('report', { ranker })).toEqual([
      'C_report',
      'b_report',
    ]);
  });

  it('names the words that matched nothing', () => {
    expect(search('quokka wombat', { ranker })).toMatchObject({ hits: [], unmatched: ['quokka', 'wombat'] });
  });
});

describe('the strict ranker', () => {
  it('gives 5, 3, 2 and 1 points', () => {
    const tools = { a: { report: '', reports: '', other: 'A report.' }, report: { another: '' } };

    const { hits } = searching(tools).search('report', { ranker: 'strict' });

    expect(hits.map(({ tool, score }) => [tool.tool, score])).toEqual([
      ['report', 5],
      ['reports', 3],
      ['another', 2],
      ['other', 1],
    ]);
  });

  it('lets a word that matches nothing outweigh the rarest that matches', () => {
    expect(find('geocode', { ranker: 'strict' })).toEqual(['geocode']);
    expect(find('geocode quokka', { ranker: 'strict' })).toEqual([]);
  });
});

describe('a regular expression', () => {
  it('matches names before descriptions, in any case', () => {
    expect(find('branches$|all channels', { ranker: 'regex' })).toEqual(['list_branches', 'CONVERSATIONS_LIST']);
    expect(find('^chat_', { ranker: 'regex' })).toEqual(['CHAT_POST_MESSAGE', 'CHAT_DELETE']);
  });

  it('does not backtrack', () => {
    expect(searching({ s: { tool: `${'a'.repeat(1500)}!` } }).find('(a+)+$', { ranker: 'regex' })).toEqual([]);
  });

  it.each(['(', String.raw`(a)\1`, '(abc){900}'])('is refused if it is %j', (pattern) => {
    expect(() => find(pattern, { ranker: 'regex' })).toThrow(BadPattern);
  });
});

it.each([
  { ranker: 'default' },
  { ranker: 'strict' },
  { ranker: 'regex' },
  { similarity: ({ tool }) => Number(tool === 'notion-get-users') },
])("finds nothing in Notion for a tool of Cal.com's, with %j", (ranker) =>
  expect(searching({ notion: CATALOG.notion }).find('list_all_cal_com_schedules', ranker)).toEqual([]),
);
