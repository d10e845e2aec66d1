import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { soundsDestructive, suggestClass } from './suggest-class.js';

describe('suggestClass', () => {
  it.each([
    ['read', 'get_issue', undefined],
    ['read', 'jira-searchIssues', undefined],
    ['read', 'getHTTPStatus', undefined],
    ['read', 'get_workflow_run', undefined],
    ['read', 'list_deleted_files', undefined],
    ['read', 'weather', 'Returns the forecast for a city.'],
    ['read', 'tables', 'Use this tool to list the tables.'],
    ['read', 'get_boards', 'Get boards by name, project key, or type.'],
    ['write', 'create_issue', undefined],
    ['write', 'get_or_create_user', undefined],
    ['write', 'list_create', undefined],
    ['write', 'note', 'Adds a note to the ticket.'],
    ['destructive', 'update_issue', undefined],
    ['destructive', 'search_replace', undefined],
    ['destructive', 'list_delete', undefined],
    ['destructive', 'find_and_kill', undefined],
    ['destructive', 'drag_and_drop', undefined],
    ['destructive', 'send_email', undefined],
    ['destructive', 'query', 'Runs any SQL.'],
    ['destructive', 'tabs', 'List, close or select a tab.'],
    ['destructive', 'get_message', 'Reads the next message of the queue and deletes it.'],
    ['destructive', 'frobnicate', undefined],
    ['destructive', '', ''],
  ])('suggests %s for %s', (expected, name, description) => {
    expect(suggestClass({ name, description })).toBe(expected);
  });
});

describe('soundsDestructive', () => {
  it.each([
    'delete_all',
    'purgeCache',
    'DROP_TABLE',
    'db.truncate',
    'repo-delete',
    'comment_delete',
    'search_and_destroy',
    'rm',
  ])('holds for %s', (name) => expect(soundsDestructive({ name })).toBe(true));

  it.each([
    'get_deleted_items',
    'list_removed',
    'get_delete_status',
    'preview_purge',
    'can_delete',
    'undo_delete',
    'dropbox_search',
    'drop_down_options',
    'dragAndDrop',
    'kill_switch_state',
    'precio_del_dolar',
    'skill_lookup',
    'update_issue',
  ])('does not hold for %s', (name) => {
    expect(soundsDestructive({ name, description: 'Deletes everything.' })).toBe(false);
  });

  it('is never at odds with the suggestion', () => {
    const word = fc.constantFrom(
      'get',
      'list',
      'delete',
      'drop',
      'down',
      'and',
      'can',
      'create',
      'user',
      'run',
    );
    const names = fc.array(word, { minLength: 1, maxLength: 5 }).map((words) => words.join('_'));
    fc.assert(
      fc.property(
        names.filter((name) => soundsDestructive({ name })),
        (name) => {
          expect(suggestClass({ name, description: 'Returns a value.' })).toBe('destructive');
        },
      ),
      { seed: 5, numRuns: 300 },
    );
  });
});
