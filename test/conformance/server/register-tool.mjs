import { z } from 'zod';

/**
 * Registers a tool whose handler always receives `(args, ctx)`. Tools are marked harmless because an
 * unannotated tool counts as destructive, and the suite cannot answer a request for confirmation.
 */
export function registerTool(
  server,
  name,
  { description, inputSchema = z.object({}), readOnly = true },
  handler,
) {
  const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
  return server.registerTool(name, { description, inputSchema, annotations }, handler);
}
