import { alerts } from '../alerts/index.js';
import { servers } from '../servers/index.js';
import type { Area } from './area.js';

/** The navigation, by its headings. */
export const NAVIGATION: Readonly<Record<string, readonly Area[]>> = {
  Watch: [alerts],
  Provide: [servers],
  Govern: [],
};
