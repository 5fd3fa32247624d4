/** A promise that knows whether anything has awaited it. `await` asks a subclass for its `then`. */
class Call<Value> extends Promise<Value> {
  static override readonly [Symbol.species] = Promise;
  isAwaited = false;

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then<Fulfilled = Value, Rejected = never>(
    onFulfilled?: ((value: Value) => Fulfilled | PromiseLike<Fulfilled>) | null,
    onRejected?: ((reason: unknown) => Rejected | PromiseLike<Rejected>) | null,
  ): Promise<Fulfilled | Rejected> {
    this.isAwaited = true;
    return super.then(onFulfilled, onRejected);
  }
}

/** The calls that an adapter makes. One may fail before it is awaited, or never be awaited, and Node would end the process. */
export class Calls {
  readonly #made: Call<unknown>[] = [];

  watch<Args extends unknown[], Value>(start: (...args: Args) => Promise<Value>): (...args: Args) => Promise<Value> {
    return (...args) => {
      const call = new Call<Value>((resolve) => resolve(start(...args)));
      call.catch(() => {});
      call.isAwaited = false;
      this.#made.push(call);
      return call;
    };
  }

  /** Waits until every call has ended. Throws the failure of one that nothing awaited, since the adapter never saw it. */
  async ended(): Promise<void> {
    const unseen: unknown[] = [];
    for (const call of this.#made) {
      const { isAwaited } = call;
      await call.catch((error) => isAwaited || unseen.push(error));
    }
    if (unseen.length) throw unseen[0];
  }
}
