/** Awaited between pieces of long work, so that typing stays smooth. Rejects once the work is cancelled. */
export type Pace = () => Promise<void>;

const SLICE = 5;

/** Uses a message channel, since the timers of a background window fire only once a second. */
const nextTask = (): Promise<void> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });

export function pacer(signal: AbortSignal): Pace {
  let started = 0;
  return async () => {
    if (performance.now() - started > SLICE) {
      await nextTask();
      started = performance.now();
    }
    signal.throwIfAborted();
  };
}
