// Serves the portal alone until Ctrl-C, for the guide in docs/guide-login.md.
import { openPortal } from './servers/portal.mjs';

console.log(`The portal is at ${await openPortal(4200)}`);
// The portal's server does not keep a process alive.
setInterval(() => {}, 60_000);
