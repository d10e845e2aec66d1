import { alerts } from '../alerts/index.js';
import { approvals } from '../approvals/index.js';
import { calls } from '../calls/index.js';
import { catalog } from '../catalog/index.js';
import { connect } from '../connect/index.js';
import { overview } from '../overview/index.js';
import { people } from '../people/index.js';
import { policy } from '../policy/index.js';
import { secrets } from '../secrets/index.js';
import { servers } from '../servers/index.js';
import { targets } from '../targets/index.js';
import { toolsets } from '../toolsets/index.js';
import type { Area } from './area.js';

/** The navigation, by its headings. */
export const NAVIGATION: Readonly<Record<string, readonly Area[]>> = {
  Watch: [overview, approvals, alerts, calls],
  Provide: [servers, catalog, toolsets],
  Govern: [policy, people, secrets, targets],
  You: [connect],
};
