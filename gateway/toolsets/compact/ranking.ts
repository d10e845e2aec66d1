import MiniSearch from 'minisearch';
import { asArray, asObject, asString, type Json, type JsonObject } from '../../../core/json/value.js';
import { isMeaning, meaningsOf, stemsOf } from './words.js';

/** What a tool is for is said early. The rest would only make the index large. */
const MAX_TEXT_LENGTH = 2000;
const MAX_SUMMARY_LENGTH = 200;
const MAX_QUERY_WORDS = 32;
const MAX_SCHEMA_DEPTH = 2;

const SYNONYM_WEIGHT = 0.8;
const BM25 = { k: 2.5, b: 0.5, d: 0 };

/** Every text that the library sees is terms already, joined by spaces. */
const AS_TERMS = { tokenize: (text: string) => text.split(' '), processTerm: (term: string) => term };

/**
 * Ranks tools by BM25 over stems and their synonyms. All of a tool's words share one field, the weightier ones
 * repeated: with a field each, one word in both name and description would outweigh the rest of a query.
 */
export class Ranking {
  private readonly index = new MiniSearch<{ id: string; words: string; meanings: string }>({
    fields: ['words', 'meanings'],
    ...AS_TERMS,
  });

  add(id: string, serverName: string, tool: JsonObject): void {
    const description = (asString(tool.description) ?? '').slice(0, MAX_TEXT_LENGTH).trim();
    const [sentence] = description.split(/(?<=\p{L}{2}[.!?])\s/u, 1);
    const short = (text: Json | undefined): string[] =>
      stemsOf((asString(text) ?? '').slice(0, MAX_SUMMARY_LENGTH));
    const [server, name] = [short(serverName), short(tool.name)];
    const title = short(tool.title ?? asObject(tool.annotations)?.title);
    const headline = [...server, ...name, ...name, ...title, ...short(sentence)];
    const parameters = new Set(stemsOf(textsOf(tool.inputSchema, 0).join(' ').slice(0, MAX_TEXT_LENGTH)));
    this.index.add({
      id,
      words: [...headline, ...server, ...server, ...stemsOf(description), ...parameters].join(' '),
      // In a long text, every common verb has a synonym somewhere.
      meanings: headline.flatMap(meaningsOf).join(' '),
    });
  }

  discard(id: string): void {
    this.index.discard(id);
  }

  /** The ids that match, best first. */
  rank(query: string): string[] {
    const stems = [...new Set(stemsOf(query.slice(0, MAX_TEXT_LENGTH)))].slice(0, MAX_QUERY_WORDS);
    const words = stems.map((stem) => [stem, ...meaningsOf(stem)]);
    const found = this.index.search([...new Set(words.flat())].join(' '), {
      bm25: BM25,
      boostTerm: (term) => (isMeaning(term) ? SYNONYM_WEIGHT : 1),
    });
    // The library multiplies a score by the terms that matched. It should be the words, however each one matched.
    return found
      .map(({ id, score, queryTerms }) => {
        const matched = words.filter((terms) => terms.some((term) => queryTerms.includes(term)));
        return { id: id as string, score: (score / queryTerms.length) * matched.length };
      })
      .sort((a, b) => b.score - a.score)
      .map(({ id }) => id);
  }
}

/** The names, descriptions and choices of a schema's parameters. */
function textsOf(schema: Json | undefined, depth: number): string[] {
  if (depth >= MAX_SCHEMA_DEPTH) return [];
  return Object.entries(asObject(asObject(schema)?.properties) ?? {}).flatMap(([name, property]) => {
    const { description, enum: choices } = asObject(property) ?? {};
    const texts = [description, ...asArray(choices)].filter((text) => typeof text === 'string');
    return [name, ...texts, ...textsOf(property, depth + 1)];
  });
}
