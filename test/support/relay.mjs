// Runs in a pane and joins its terminal to a test: the pane's token goes out first, then every byte of input.
import { connect } from 'node:net';

const socket = connect(process.env.RELAY_SOCKET);
process.stdin.setRawMode(true);
socket.write(`${process.env.INTERLOCK_TOKEN}\n`);
process.stdin.pipe(socket).pipe(process.stdout);
socket.on('close', () => process.exit());
