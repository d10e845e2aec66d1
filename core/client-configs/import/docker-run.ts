import type { LocalEntry } from './client-entry.js';
import { Unimportable } from './draft.js';
import type { Launch } from './launch.js';
import { leadingOptions, namesOf, valuesOf } from './options.js';

/** Docker has a hundred options with a value, so it is the few without one that are listed. */
const TAKES_VALUE =
  /^(?:-[acehlmpuvw]|--(?!(?:rm|interactive|tty|detach|init|privileged|read-only|quiet|publish-all|no-healthcheck|oom-kill-disable|sig-proxy|disable-content-trust|use-api-socket|replace)$).+)$/;
/** What is carried over, and what every sandbox does anyway. */
const UNDERSTOOD =
  /^(?:-[itd]+|-[evq]|--(?:rm|interactive|tty|init|quiet|name|pull|env|env-file|volume|mount|read-only|cap-drop))$/;

export function dockerLaunch({ words, env: outer, envFiles, cwd }: LocalEntry, notes: string[]): Launch {
  const options = leadingOptions(words, TAKES_VALUE);
  const [reference, ...args] = options.rest;
  if (reference === undefined) throw new Unimportable('Its command line names no image.');
  if (namesOf(options, /^--entrypoint$/).length > 0)
    throw new Unimportable("It replaces the image's entry point, which an image server cannot.");
  const others = namesOf(options, /^-/).filter((name) => !UNDERSTOOD.test(name));
  if (others.length > 0) notes.push(`Left out ${others.join(', ')}: the sandbox sets up the container.`);

  // The entry's own variables went to docker. The container gets only those that `-e` names.
  const env = valuesOf(options, /^(-e|--env)$/).map((pair): [string, string] => {
    const [, name = pair, value] = /^([^=]*)=(.*)$/s.exec(pair) ?? [];
    return [name, value ?? (Object.hasOwn(outer, name) ? outer[name] : undefined) ?? `\${${name}}`];
  });
  return {
    kind: 'image',
    reference,
    args,
    env: Object.fromEntries(env),
    envFiles: [...envFiles, ...valuesOf(options, /^--env-file$/)],
    volumes: [...valuesOf(options, /^(-v|--volume)$/), ...valuesOf(options, /^--mount$/).map(asVolume)],
    ...(cwd !== undefined && { cwd }),
  };
}

/** `type=bind,src=/a,dst=/b,ro` as `/a:/b:ro`. */
function asVolume(mount: string): string {
  const field = (names: string): string => new RegExp(`(?:^|,)(?:${names})=([^,]*)`).exec(mount)?.[1] ?? '';
  const isReadOnly = /(?:^|,)(?:ro|readonly)(?:=(?:true|1))?(?:,|$)/.test(mount);
  return `${field('src|source')}:${field('dst|destination|target')}${isReadOnly ? ':ro' : ''}`;
}
