import type { ScanResult } from '../../core/model/scan.js';
import { hasStatus } from '../api/request.js';
import { useRead, type Reading } from '../api/use-read.js';

/** Null until the server has been scanned. */
export function useScan(name: string): Reading<ScanResult | null> {
  const reading = useRead<ScanResult>(`servers/${name}/scan`, { live: true });
  return hasStatus(reading.error, 404) ? { data: null, error: null, isPending: false } : reading;
}
