/** A client's settings, or a part of them. Nothing in it has been checked. */
export { type Fields as Settings, isFields as isSettings } from '../model/unchecked.js';
