import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, until } from '@sluice/testing';

const PROGRAM = '/usr/sbin/rsyslogd';
const PROPERTIES = ['pri', 'protocol-version', 'app-name', 'msgid', 'structured-data', 'msg'];

export const HAS_RSYSLOG = existsSync(PROGRAM);
if (!HAS_RSYSLOG && process.env.SLUICE_TEST_REQUIRE_RSYSLOG) throw new Error(`${PROGRAM} is required, and is missing.`);

/** A real rsyslogd with its default size limit, which writes down each message as it parsed it. */
export async function startRsyslog() {
  const dir = mkdtempSync(join(tmpdir(), 'sluice-rsyslog-'));
  const [config, output, key, certificate] = ['conf', 'out', 'key', 'crt'].map((name) => join(dir, name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=rsyslog';
  const names = ['-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync('openssl', [...request.split(' '), ...names, '-keyout', key, '-out', certificate], { stdio: 'pipe' });
  const ports = { tcp: await freePort(), tls: await freePort() };
  writeFileSync(output, '');
  writeFileSync(
    config,
    `global(workDirectory="${dir}" defaultNetstreamDriverCAFile="${certificate}"
       defaultNetstreamDriverCertFile="${certificate}" defaultNetstreamDriverKeyFile="${key}")
     module(load="imtcp")
     template(name="parsed" type="list" option.jsonf="on") {
       property(outname="time" name="timereported" dateFormat="rfc3339" format="jsonf")
       ${PROPERTIES.map((name) => `property(outname="${name}" name="${name}" format="jsonf")`).join('\n')}
     }
     ruleset(name="keep") { action(type="omfile" file="${output}" template="parsed") }
     input(type="imtcp" address="127.0.0.1" port="${ports.tcp}" ruleset="keep")
     input(type="imtcp" address="127.0.0.1" port="${ports.tls}" ruleset="keep"
       streamDriver.name="gtls" streamDriver.mode="1" streamDriver.authMode="anon")
     stop`,
  );
  const child = spawn(PROGRAM, ['-n', '-f', config, '-i', 'NONE'], { stdio: 'ignore' });
  const exited = once(child, 'exit');
  async function stop() {
    child.kill();
    await exited;
    rmSync(dir, { recursive: true });
  }
  try {
    for (const port of Object.values(ports)) await until('rsyslogd to listen', () => isListening(port));
  } catch (error) {
    await stop();
    throw error;
  }

  let seen = 0;
  return {
    ports,
    ca: readFileSync(certificate, 'utf8'),
    stop,
    /** All that came since the last call, once there are at least `count`. */
    async take(count: number) {
      const lines = await until(`${count} messages`, () => {
        const fresh = readFileSync(output, 'utf8').split('\n').slice(seen, -1);
        return fresh.length >= count ? fresh : undefined;
      });
      seen += lines.length;
      return lines.map((line) => JSON.parse(line));
    },
  };
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
