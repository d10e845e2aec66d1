export function figure(value: number): string {
  return value.toLocaleString('en-US');
}

/** "1 tool", "1,200 tools" */
export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}
