// Content blocks that tools, prompts and resources share.

/** One red pixel. */
export const PNG_BASE64 =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z8AAAAMBAQDJ/pLvAAAAAElFTkSuQmCC';

/** Two samples of silence: 8 kHz, 8-bit, mono. */
const WAV_BASE64 = 'UklGRiYAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQIAAACAgA==';

export const image = { type: 'image', data: PNG_BASE64, mimeType: 'image/png' };
export const audio = { type: 'audio', data: WAV_BASE64, mimeType: 'audio/wav' };

export function text(value) {
  return { type: 'text', text: value };
}

export function embedded(uri, mimeType, value) {
  return { type: 'resource', resource: { uri, mimeType, text: value } };
}

export function textResult(value) {
  return { content: [text(value)] };
}

export function userMessages(...blocks) {
  return { messages: blocks.map((content) => ({ role: 'user', content })) };
}
