import { conversationRequest } from './conversation-request.js';
import { credentialRequest } from './credential-request.js';
import { hiddenFromUser } from './hidden-from-user.js';
import { otherServerOrders } from './other-server-orders.js';
import { outsideAddress } from './outside-address.js';
import type { SecurityRule } from './rule.js';
import { unrelatedOrders } from './unrelated-orders.js';

/** The rules that judge what text says. They also read whatever `encoded-text` uncovers. */
export const WORDING_RULES: readonly SecurityRule[] = [
  unrelatedOrders,
  hiddenFromUser,
  credentialRequest,
  conversationRequest,
  otherServerOrders,
  outsideAddress,
];
