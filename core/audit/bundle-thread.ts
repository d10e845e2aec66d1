import { serveTasks } from '../async/threads.js';
import { inspectLines } from './bundle-lines.js';

// A thread that inspects blocks of a bundle's lines.

await serveTasks(inspectLines);
