/** What is no number goes as it was typed, so that the gateway's complaint lands beside its field. */
export function numberOf(text: string): number | string | undefined {
  if (text.trim() === '') return undefined;
  return Number.isFinite(Number(text)) ? Number(text) : text;
}
