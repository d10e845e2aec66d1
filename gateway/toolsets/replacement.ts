import { remembered } from '../../core/async/remembered.js';
import { Definition, type Tool } from '../servers/definition.js';

/** A better description. It changes what is shown and nothing else: pins, classes and calls use the original. */
export class Replacement {
  private readonly shown = new WeakMap<Tool, Definition>();

  constructor(private readonly description: string) {}

  of(server: string, tool: Tool): Definition {
    const { description } = this;
    return remembered(this.shown, tool, ({ raw }) => new Definition('tool', server, { ...raw, description }));
  }
}
