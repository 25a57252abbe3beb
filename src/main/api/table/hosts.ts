/** The other machines that a window shows. A script reaches one with `--host` instead. */
import { z } from 'zod';
import { HostName, HostView } from '../../../shared/hosts.ts';
import { Refusal } from '../../../shared/refusal.ts';
import type { Attachments } from '../../palette/attachments.ts';
import { withFilesOn } from '../../palette/delivery.ts';
import type { Hosts } from '../../remote/hosts.ts';
import { Nothing, using } from '../operation.ts';

const { operation, stream } = using<{ attachments: Attachments; hosts: Hosts }>();

const Host = z.object({ host: HostName });

export const HOSTS = {
  'hosts.follow': stream({
    summary: 'The remembered hosts, now and after each change. They are connected for as long as this is followed',
    access: 'operator',
    input: Nothing,
    item: z.array(HostView),
    open: ({ hosts }, _, send, { signal }) => {
      hosts.attend(signal);
      send(hosts.views);
      hosts.changed.on(() => send(hosts.views), signal);
    },
  }),
  'hosts.list': operation({
    summary: "The remembered hosts, and the names in the user's SSH config",
    access: 'operator',
    input: Nothing,
    output: z.object({ hosts: z.array(HostView), configured: z.array(z.string()) }),
    handle: async ({ hosts }) => ({ configured: await hosts.configured(), hosts: hosts.views }),
  }),
  'hosts.connect': operation({
    summary: 'Begin to connect to a host. It is remembered once that has worked',
    access: 'operator',
    input: Host,
    handle: ({ hosts }, { host }) => hosts.connect(host),
  }),
  'hosts.answer': operation({
    summary: "Answer ssh's question. The answer is given to ssh, and kept nowhere",
    access: 'operator',
    input: Host.extend({ question: z.string(), answer: z.string() }),
    handle: ({ hosts }, { host, question, answer }) => hosts.get(host).answer(question, answer),
  }),
  'hosts.install': operation({
    summary: 'Agree to install this release on a host that lacks it',
    access: 'operator',
    input: Host,
    handle: ({ hosts }, { host }) => hosts.get(host).install(),
  }),
  'hosts.disconnect': operation({
    summary: 'End the link to a host until it is asked for again. Its panes go on',
    access: 'operator',
    input: Host,
    handle: ({ hosts }, { host }) => hosts.disconnect(host),
  }),
  'hosts.forget': operation({
    summary: 'Disconnect a host, and stop remembering it. Its panes go on',
    access: 'operator',
    input: Host,
    handle: ({ hosts }, { host }) => hosts.forget(host),
  }),
  'hosts.forward': operation({
    summary: "Forward a web address on a host's own network, and give the address that leads to it from here",
    access: 'operator',
    input: Host.extend({ url: z.url({ protocol: /^https?$/ }) }),
    output: z.object({ url: z.string() }),
    handle: async ({ hosts }, { host, url: given }) => {
      const url = new URL(given);
      const port = await hosts.get(host).forward(addressOf(url));
      return { url: Object.assign(url, { hostname: 'localhost', port }).href };
    },
  }),
  'hosts.carry': operation({
    summary: 'Send a host the attachments that a prompt names, and give the prompt with their paths there',
    access: 'operator',
    input: Host.extend({ text: z.string() }),
    output: z.object({ text: z.string() }),
    handle: async ({ attachments, hosts }, { host, text }) => ({
      text: await withFilesOn(hosts.get(host), attachments, text),
    }),
  }),
};

/** The address may be a far core's, and becomes part of an argument of ssh's. */
function addressOf({ hostname, port, protocol }: URL): string {
  if (!/^([\w.-]+|\[[\da-f:]+\])$/.test(hostname))
    throw new Refusal('invalid_request', 'That is no address to forward.');
  return `${hostname === '0.0.0.0' ? 'localhost' : hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
}
