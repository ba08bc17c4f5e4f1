// A script for run_code: one ticket for each error that a log has at least 20 times.
const { content } = await tools.logs.read_text_file({ path: 'app.log' });
const counts = new Map<string, number>();
for (const line of content.trim().split('\n')) {
  const { level, service, code } = JSON.parse(line);
  if (level === 'error') counts.set(`${service}: ${code}`, (counts.get(`${service}: ${code}`) ?? 0) + 1);
}
const frequent = [...counts].filter(([, count]) => count >= 20);
await Promise.all(
  frequent.map(([name, count]) =>
    tools.tickets.create_entities({ entities: [{ name, entityType: 'ticket', observations: [`${count} times`] }] }),
  ),
);
console.log(`Filed ${frequent.length} tickets: ${frequent.map(([name]) => name).join(', ')}`);
