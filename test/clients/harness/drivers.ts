import { installed } from './install.ts';
import type { Home } from './home.ts';
import { connectWithKey } from './snippets.ts';

export interface Target {
  readonly url: string;
  readonly key: string;
}

/** How to run one real client with nobody at the keyboard. */
export interface Driver {
  readonly name: string;
  /** Turns off what would dial out or ask a question. It comes before any of the client's commands. */
  prepare?(home: Home): Promise<void> | void;
  /** Tells the client of Sluice, with a key. */
  connect(home: Home, target: Target): Promise<unknown> | void;
  /** Points the client at the model, and gives the line of shell that runs one conversation. */
  command(home: Home, modelUrl: string): Promise<string> | string;
}

const claudeCode: Driver = {
  name: 'Claude Code',
  prepare({ env }) {
    // Its tool search is on by default only when the model is at Anthropic's own address.
    Object.assign(env, { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', ENABLE_TOOL_SEARCH: 'true' });
  },
  connect: (home, target) => connectWithKey('claude-code', home, target),
  command({ env }, modelUrl) {
    Object.assign(env, { ANTHROPIC_BASE_URL: modelUrl, ANTHROPIC_API_KEY: 'scripted' });
    return 'claude -p go --allowedTools mcp__sluice';
  },
};

const codex: Driver = {
  name: 'Codex',
  connect: (home, target) => connectWithKey('codex', home, target),
  command(_home, modelUrl) {
    const settings = [
      'model_provider="scripted"',
      `model_providers.scripted={name="scripted",base_url="${modelUrl}/v1",wire_api="responses"}`,
      'analytics.enabled=false',
      'features.plugins=false',
      'check_for_update_on_startup=false',
    ];
    return `codex exec --skip-git-repo-check ${settings.map((setting) => `-c '${setting}'`).join(' ')} go`;
  },
};

/** Codex has its default model call tools from scripts. This older model calls them itself, and is given other results. */
export const CODEX_WITHOUT_SCRIPTS: Driver = {
  ...codex,
  name: 'Codex (gpt-5.5)',
  command: async (home, modelUrl) => `${await codex.command(home, modelUrl)} -m gpt-5.5`,
};

const geminiCli: Driver = {
  name: 'Gemini CLI',
  async prepare(home) {
    await home.write('.gemini/settings.json', {
      security: { auth: { selectedType: 'gemini-api-key' } },
      // After 30 turns it would ask the model whether the conversation goes in circles.
      model: { disableLoopDetection: true },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    });
    Object.assign(home.env, {
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_API_KEY: 'scripted',
      METADATA_SERVER_DETECTION: 'none',
    });
  },
  connect: (home, target) => connectWithKey('gemini', home, target),
  command({ env }, modelUrl) {
    env.GOOGLE_GEMINI_BASE_URL = modelUrl;
    return 'gemini -m gemini-2.5-pro -p go';
  },
};

const opencode: Driver = {
  name: 'opencode',
  prepare({ env }) {
    for (const feature of ['MODELS_FETCH', 'AUTOUPDATE', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'])
      env[`OPENCODE_DISABLE_${feature}`] = 'true';
  },
  connect: (home, target) => connectWithKey('opencode', home, target),
  command({ env }, modelUrl) {
    const scripted = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${modelUrl}/v1`, apiKey: 'scripted' },
      models: { scripted: { modalities: { input: ['text', 'image'], output: ['text'] } } },
    };
    env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ model: 'scripted/scripted', provider: { scripted } });
    return 'opencode run go';
  },
};

/** A library, in the small program of `../programs` that its users would write. */
function library(name: string, ...command: string[]): Driver {
  return {
    name,
    connect: ({ env }, { url, key }) => void Object.assign(env, { SLUICE_URL: url, SLUICE_KEY: key }),
    command({ env }, modelUrl) {
      Object.assign(env, {
        OPENAI_BASE_URL: `${modelUrl}/v1`,
        OPENAI_API_KEY: 'scripted',
        ANTHROPIC_BASE_URL: modelUrl,
        ANTHROPIC_API_KEY: 'scripted',
        OPENAI_AGENTS_DISABLE_TRACING: '1',
      });
      return command.map((word) => `'${word}'`).join(' ');
    },
  };
}

export const DRIVERS = {
  claudeCode,
  codex,
  geminiCli,
  opencode,
  openaiAgents: library('OpenAI Agents SDK', 'node', installed('node', 'openai-agents.mjs')),
  aiSdk: library('AI SDK', 'node', installed('node', 'ai-sdk.mjs')),
  langchain: library('LangChain', 'node', installed('node', 'langchain.mjs')),
  python: library('Python SDK', installed('python', 'bin/python'), installed('python', 'agent.py')),
  go: library('Go SDK', installed('go', 'agent')),
};
