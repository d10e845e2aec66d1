// A tool and a prompt that come and go. The lists really change, because a gateway that answers lists
// from memory has no reason to announce a change that leaves them the same.
import { text, textResult, userMessages } from './content.mjs';
import { registerTool } from './register-tool.mjs';

/** Which of the two are listed. Shared by all connections: a list may not differ by connection. */
export function createToggles() {
  const listed = { tool: false, prompt: false };
  const watchers = new Set();
  return {
    isListed: (kind) => listed[kind],
    flip(kind) {
      listed[kind] = !listed[kind];
      for (const watcher of watchers) watcher(kind);
    },
    watch(watcher) {
      watchers.add(watcher);
      return () => watchers.delete(watcher);
    },
  };
}

/** Returns a function that brings one of this server's lists up to date and tells its client. */
export function registerListChanges(server, toggles) {
  const toggled = {
    tool: registerTool(server, 'test_toggled_tool', { description: 'Comes and goes.' }, () =>
      textResult('Here for now.'),
    ),
    prompt: server.registerPrompt('test_toggled_prompt', { description: 'Comes and goes.' }, () =>
      userMessages(text('Here for now.')),
    ),
  };
  const refresh = (kind) => toggled[kind].update({ enabled: toggles.isListed(kind) });

  for (const kind of Object.keys(toggled)) {
    refresh(kind);
    const description = `Adds or removes test_toggled_${kind}.`;
    registerTool(server, `test_trigger_${kind}_change`, { description, readOnly: false }, () => {
      toggles.flip(kind);
      return textResult(`The ${kind} list changed.`);
    });
  }
  return refresh;
}
