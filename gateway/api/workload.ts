import { BusyError } from '../../core/model/errors.js';

/** Far above what a console asks at once. It also bounds every queue in which the API's changes take turns. */
const MAX_REQUESTS_PER_USER = 200;

/** Counts each user's API requests under way, so that one user's flood delays the others only briefly. */
export class Workload {
  private readonly underWay = new Map<string, number>();

  async run(userId: string, work: () => unknown): Promise<unknown> {
    const count = this.underWay.get(userId) ?? 0;
    if (count >= MAX_REQUESTS_PER_USER)
      throw new BusyError(`You already have ${count} requests under way. Try again when some have ended.`);
    this.underWay.set(userId, count + 1);
    try {
      return await work();
    } finally {
      const left = (this.underWay.get(userId) ?? 1) - 1;
      if (left > 0) this.underWay.set(userId, left);
      else this.underWay.delete(userId);
    }
  }
}
