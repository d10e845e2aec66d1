/** What is derived from an object, worked out once and kept for as long as the object lives. */
export function remembered<Key extends object, Value>(
  known: WeakMap<Key, Value>,
  key: Key,
  derive: (key: Key) => Value,
): Value {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = derive(key)));
  return value;
}
