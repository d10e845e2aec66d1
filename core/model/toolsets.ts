import { z } from 'zod';
import type { RiskClass } from './policy.js';
import { serverNameSchema } from './server.js';

const MAX_ENTRIES = 10_000;

export const toolsetNameSchema = z
  .string()
  .regex(
    /^[a-z][a-z0-9-]{0,47}$/,
    'a toolset name is 1 to 48 lower-case letters, digits or hyphens, starting with a letter',
  );

/** A server's name, two underscores, and the tool's own name or the shortened one that `/mcp` shows. */
export const toolNameSchema = z
  .string()
  .regex(
    /^[a-z][a-z0-9-]{0,23}__[^\p{Cc}\p{Cs}]{1,500}$/u,
    'expected SERVER__TOOL, such as files__read_file',
  );

export const descriptionSchema = z
  .string()
  .trim()
  .min(1, 'the text is empty')
  .max(20_000, 'the text is longer than 20,000 characters');

export const descriptionsSchema = z.record(toolNameSchema, descriptionSchema).default({});

export const toolsetSpecSchema = z
  .strictObject({
    /** For the people who choose a toolset. No model reads it. */
    summary: z.string().trim().max(500).default(''),
    /** Each with all its tools, prompts and resources. */
    servers: z.array(serverNameSchema).max(MAX_ENTRIES).default([]),
    /** In these two, `*` in the tool's part stands for any text. */
    tools: z.array(toolNameSchema).max(MAX_ENTRIES).default([]),
    exclude: z.array(toolNameSchema).max(MAX_ENTRIES).default([]),
    descriptions: descriptionsSchema,
    compact: z.boolean().default(false),
  })
  .refine(({ servers, tools }) => servers.length + tools.length > 0, 'name at least one server or tool');

export type ToolsetSpec = z.output<typeof toolsetSpecSchema>;

/** Where an entry comes from. A change must name the revision that it was made to. */
export interface Revised {
  readonly name: string;
  readonly managedBy: 'config' | 'api';
  readonly revision: number;
}

/** What one `tools/list` costs a model, in estimated tokens. */
export interface ListCost {
  readonly tools: number;
  readonly fullTokens: number;
  readonly compactTokens: number;
  /** Negative where a few small tools cost less than compact mode's own. */
  readonly savedTokens: number;
}

/** A toolset as one of its users sees it. */
export interface UsableToolset extends ListCost {
  readonly name: string;
  readonly summary: string;
  readonly url: string;
  readonly compact: boolean;
}

export interface ToolsetStatus extends Revised, ListCost {
  readonly url: string;
  readonly entry: ToolsetSpec;
  /** Names that match nothing, and a size that some clients refuse. */
  readonly warnings: readonly string[];
}

export interface ToolsetTool {
  /** SERVER__TOOL, with the tool's own name. */
  readonly name: string;
  readonly server: string;
  readonly risk: RiskClass;
  readonly held: boolean;
  /** What a client is shown. */
  readonly description: string | null;
  /** What the server wrote, and the pin watches. */
  readonly original: string | null;
  readonly tokens: number;
}

/** What an entry holds, or would hold if it were saved. */
export interface ToolsetPreview extends ListCost {
  readonly members: readonly ToolsetTool[];
  readonly warnings: readonly string[];
}

/** A description that replaces a tool's own at every URL. */
export interface DescriptionStatus extends Revised {
  readonly description: string;
  readonly original: string | null;
  /** False while no installed server lists the tool. */
  readonly inUse: boolean;
}
