import { z } from 'zod';
import { secureUrl } from './urls.js';

/** The `scanner` section of the config file. */
export const scannerSettingsSchema = z.strictObject({
  endpoints: z
    .strictObject({
      npm: secureUrl,
      npmDownloads: secureUrl,
      pypi: secureUrl,
      pypistats: secureUrl,
      github: secureUrl,
      osv: secureUrl,
    })
    .partial()
    .prefault({}),
});

export type ScannerSettings = z.output<typeof scannerSettingsSchema>;
