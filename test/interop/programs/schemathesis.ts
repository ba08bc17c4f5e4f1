import { install } from '../harness/index.ts';

const REQUIREMENTS = `
anyio==4.17.0
certifi==2026.10.19.post1
charset-normalizer==3.5.3
click==8.5.1
graphql-core==3.3.2
harfile==0.6.0
hypothesis==6.179.0
hypothesis-graphql==0.13.7
idna==3.22
iniconfig==2.3.1
jsonschema_rs==0.60.3
markdown-it-py==4.4.0
MarkupSafe==3.0.4
mdurl==0.1.2
packaging==26.4
pluggy==1.7.0
Pygments==2.21.1
pyrate-limiter==4.6.0
pytest==9.2.0
PyYAML==6.0.5
requests==2.34.2
rich==15.0.0
schemathesis==4.32.5
sortedcontainers==2.4.0
typing_extensions==4.16.0
urllib3==2.8.1
Werkzeug==3.1.9
`;

/** Gives the path of the command. Its dependencies are pinned too, since a seed repeats a run only with the same Hypothesis. */
export async function installSchemathesis(): Promise<string> {
  const folder = await install({
    name: 'schemathesis',
    files: { 'requirements.txt': REQUIREMENTS },
    steps: ['python3 -m venv venv', 'venv/bin/pip install --quiet --no-deps --no-compile -r requirements.txt'],
  });
  return `${folder}/venv/bin/schemathesis`;
}
