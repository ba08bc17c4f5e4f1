import type { Recipe } from '../../test/interop/harness/index.ts';

const fromNpm = (name: string, version: string): Recipe => ({
  name,
  files: { 'package.json': '{}' },
  steps: [`npm install --silent --ignore-scripts ${name}@${version}`],
});

export const MCP_HUB = fromNpm('mcp-hub', '4.2.1');
export const SUPERGATEWAY = fromNpm('supergateway', '4.0.0');

export const CONTEXTFORGE: Recipe = {
  name: 'contextforge',
  steps: [
    'micromamba create --quiet --yes --prefix ./env --channel conda-forge python=3.12 pip',
    'env/bin/python -m pip install --quiet --no-compile mcp-contextforge-gateway==1.1.0',
  ],
};
