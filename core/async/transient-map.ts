/**
 * A long-lived map of short-lived values, such as the calls under way. V8 replaces a busy Map's table again and
 * again, and each discarded table keeps its values from being collected young: with them, every call's whole
 * state would be copied into the old heap. Here a table holds only boxes, which are emptied.
 */
export class TransientMap<Value extends object> {
  private readonly boxes = new Map<number, { value: Value | undefined }>();
  private nextKey = 1;

  get size(): number {
    return this.boxes.size;
  }

  /** Keys count up from 1. */
  add(value: Value): number {
    this.boxes.set(this.nextKey, { value });
    return this.nextKey++;
  }

  get(key: number): Value | undefined {
    return this.boxes.get(key)?.value;
  }

  delete(key: number): void {
    const box = this.boxes.get(key);
    if (box) box.value = undefined;
    this.boxes.delete(key);
  }

  /** Oldest first. */
  values(): Value[] {
    return [...this.boxes.values()].flatMap(({ value }) => value ?? []);
  }
}
