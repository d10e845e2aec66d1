import type { ToolsetSpec } from '../../core/model/toolsets.js';

/** Whether the entry has this tool. Undefined where a pattern may decide, which only the gateway can tell. */
export function isChosen(entry: ToolsetSpec, server: string, name: string): boolean | undefined {
  if (entry.exclude.includes(name)) return false;
  if (hasPattern(entry.exclude, server)) return undefined;
  if (entry.servers.includes(server) || entry.tools.includes(name)) return true;
  return hasPattern(entry.tools, server) ? undefined : false;
}

export function withTool(entry: ToolsetSpec, server: string, name: string, chosen: boolean): ToolsetSpec {
  const tools = entry.tools.filter((other) => other !== name);
  const exclude = entry.exclude.filter((other) => other !== name);
  const isWhole = entry.servers.includes(server);
  if (chosen && !isWhole) tools.push(name);
  if (!chosen && (isWhole || hasPattern(tools, server))) exclude.push(name);
  return { ...entry, tools, exclude };
}

/** All of a server or none of it, so earlier choices among its tools go. */
export function withServer(entry: ToolsetSpec, server: string, chosen: boolean): ToolsetSpec {
  const others = (names: string[]): string[] => names.filter((name) => !isOf(server, name));
  const servers = entry.servers.filter((other) => other !== server);
  return {
    ...entry,
    servers: chosen ? [...servers, server] : servers,
    tools: others(entry.tools),
    exclude: others(entry.exclude),
  };
}

export function isPartly({ tools, exclude, servers }: ToolsetSpec, server: string): boolean {
  return (servers.includes(server) ? exclude : tools).some((name) => isOf(server, name));
}

function isOf(server: string, name: string): boolean {
  return name.startsWith(`${server}__`);
}

/** A name that `/mcp` has shortened ends in a hash, and is as opaque here as a pattern. */
function hasPattern(names: readonly string[], server: string): boolean {
  return names.some((name) => isOf(server, name) && /\*|--[\da-f]{8}$/.test(name));
}
