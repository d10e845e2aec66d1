import type { ServerStatus, ToolStatus } from '../../core/model/api.js';
import { quoted } from '../../core/text/printable.js';
import { faultsOf } from '../../core/upstream/listing.js';
import type { Tool } from './definition.js';
import { shownSource } from './entry-on-record.js';
import type { ManagedServer } from './managed-server.js';
import { classify, suggestionFor } from './risk.js';

export function statusOf(server: ManagedServer): ServerStatus {
  const { id, name, managedBy, isEnabled, provisioner } = server;
  const { state, progress, error, installation, launcher } = provisioner;
  const confinement = launcher?.prepared?.confinement;
  const { fullOffer, scan } = server;
  const tools = toolsOf(server);
  const unchecked = tools
    .filter((tool) => tool.uncheckedBecause !== undefined)
    .map(
      (tool) =>
        `Arguments to ${quoted(tool.name)} go unchecked, as its schema is unusable: ${tool.uncheckedBecause}.`,
    );
  const belied = tools
    .filter((tool) => classify(tool, server).basis === 'name')
    .map(
      ({ name: tool }) =>
        `The tool ${quoted(tool)} claims not to be destructive, but its name says so. It is treated as destructive.`,
    );

  return {
    id,
    name,
    state: state === 'ready' && !isEnabled ? 'disabled' : state,
    enabled: isEnabled,
    progress: state === 'ready' ? null : (progress ?? null),
    error: error ?? null,
    source: shownSource(server.spec),
    version: installation?.version ?? null,
    managedBy,
    sandbox: confinement?.kind ?? null,
    mechanism: confinement?.mechanism ?? null,
    protections: confinement?.protections ?? [],
    warnings: [
      ...(confinement?.warnings ?? []),
      ...(fullOffer ? faultsOf(fullOffer.listing) : []),
      ...unchecked,
      ...belied,
    ],
    tools: fullOffer?.tools.all.length ?? 0,
    held: tools.filter((tool) => server.pins.isHeld(tool)).length,
    instances: server.instances.filter(({ live }) => live).length,
    safety: scan?.safety ?? null,
    quality: scan?.quality ?? null,
    design: scan?.lint ? { grade: scan.lint.grade, tokens: scan.lint.tokens } : null,
  };
}

/** Every tool that the server is known to offer anyone, as it was listed last. */
export function toolsOf(server: ManagedServer): Tool[] {
  const live = server.instances.flatMap(({ live }) => (live ? server.offerOf(live.current) : []));
  const tools = [...(server.fullOffer?.tools.all ?? []), ...live.flatMap((offer) => offer.tools.all)];
  // An instance that has not yet heard of a change must not hide that the tool is held.
  const held = tools.filter((tool) => server.pins.isHeld(tool));
  return [...new Map([...tools, ...held].map((tool) => [tool.name, tool])).values()];
}

export function toolStatusOf(tool: Tool, server: ManagedServer): ToolStatus {
  const classification = classify(tool, server);
  const { name, exposedName, description = null } = tool;
  const { risk, basis } = classification;
  return {
    name,
    exposedName,
    description,
    held: server.pins.isHeld(tool),
    risk,
    basis,
    suggested: suggestionFor(tool, classification) ?? null,
  };
}
