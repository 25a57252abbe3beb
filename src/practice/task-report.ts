/** Does what `interlock task report` does. */
export async function reportTask(summary: string, env: NodeJS.ProcessEnv): Promise<void> {
  const reply = await fetch(`${env.INTERLOCK_URL}/v1/tasks/current/report`, {
    method: 'POST',
    headers: { authorization: `Bearer ${env.INTERLOCK_TOKEN}` },
    body: JSON.stringify({ status: 'completed', summary }),
  });
  const { detail } = (await reply.json()) as { detail: { detail: string } };
  if (!reply.ok) throw new Error(`The report was refused. ${detail.detail}`);
}
