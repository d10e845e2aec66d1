/** Whom a first start makes a client token for. */
export const FIRST_USER = 'me';
