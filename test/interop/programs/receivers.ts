import { readFileSync } from 'node:fs';
import { install } from '../harness/index.ts';

export const installSeaweedFs = () =>
  install({ name: 'seaweedfs', steps: ['micromamba create -qy -p ./env -c conda-forge --no-deps seaweedfs=4.18'] });

/** The package is unpacked, since installing it would remove rsyslog. Its version is that of the machine's Debian. */
export const installSyslogNg = () =>
  install({
    name: 'syslog-ng',
    steps: [
      // The machine's own lists may be missing or stale, and only root could renew them.
      'mkdir -p lists/partial cache',
      'apt=(-o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD/cache")',
      'apt-get "${apt[@]}" update -qq',
      `apt-get "\${apt[@]}" download syslog-ng-core $(apt-cache "\${apt[@]}" depends syslog-ng-core | grep -oP 'Depends: \\Klib(ivykis|json|net|pcre|wrap|glib).*')`,
      'for package in *.deb; do dpkg -x "$package" .; done',
      'rm -r lists cache',
    ],
  });

const COLLECTOR_MODULES = `module collector

go 1.26

require (
  github.com/open-telemetry/opentelemetry-collector-contrib/receiver/syslogreceiver v0.165.1
  go.opentelemetry.io/collector/receiver/otlpreceiver v0.165.0
)
`;

export const installCollector = () =>
  install({
    name: 'collector',
    files: {
      'go.mod': COLLECTOR_MODULES,
      'main.go': readFileSync(new URL('collector/main.go', import.meta.url), 'utf8'),
    },
    // Without optimisation it compiles sooner.
    steps: [
      `GOGC=400 CGO_ENABLED=0 go build -mod=mod -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' -o collector .`,
    ],
  });
