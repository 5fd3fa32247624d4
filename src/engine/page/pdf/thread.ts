import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MessageChannel, Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { PDFDocumentProxy, PDFWorker } from 'pdfjs-dist';

type Library = typeof import('pdfjs-dist');

const IDLE_MS = 30_000;
const HEAP_MB = 1024;
const BOOT = `const { workerData: { entry, port } } = require('node:worker_threads');
import(entry).then(({ WorkerMessageHandler }) => WorkerMessageHandler.initializeFromPort(port));`;

/** The reading was cut off, because it took too much time or memory. */
export class Overrun extends Error {}

interface Thread {
  library: Library;
  folder: string;
  worker: Worker;
  parser: PDFWorker;
  stop(): void;
}

let thread: Thread | undefined;
let idle: NodeJS.Timeout | undefined;
const inTurn = pLimit(1);

/**
 * Opens a PDF for `use`. A few kilobytes of PDF can take minutes to unpack, so pdf.js parses in a thread that can
 * be ended, and files take turns so that ending it costs only the file at fault.
 */
export function withPdf<Result>(
  bytes: Uint8Array,
  ms: number,
  use: (pdf: PDFDocumentProxy) => Promise<Result>,
): Promise<Result> {
  return inTurn(() => open(bytes, ms, use));
}

async function open<Result>(
  bytes: Uint8Array,
  ms: number,
  use: (pdf: PDFDocumentProxy) => Promise<Result>,
): Promise<Result> {
  clearTimeout(idle);
  thread ??= await start();
  const { library, folder, worker, parser, stop } = thread;
  const task = library.getDocument({
    data: bytes,
    worker: parser,
    verbosity: library.VerbosityLevel.ERRORS,
    cMapUrl: `${join(folder, 'cmaps')}/`,
    standardFontDataUrl: `${join(folder, 'standard_fonts')}/`,
    isEvalSupported: false,
  });
  let cutOff = (): void => undefined;
  const overrun = new Promise<never>((_, reject) => {
    cutOff = () => {
      stop();
      reject(new Overrun());
    };
  });
  const timer = setTimeout(cutOff, ms);
  worker.once('exit', cutOff);
  try {
    return await Promise.race([task.promise.then(use).finally(() => task.destroy()), overrun]);
  } finally {
    clearTimeout(timer);
    worker.off('exit', cutOff);
    idle = setTimeout(stop, IDLE_MS).unref();
  }
}

async function start(): Promise<Thread> {
  const library: Library = await import('pdfjs-dist/legacy/build/pdf.mjs');
  const folder = dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));
  const entry = pathToFileURL(join(folder, 'legacy/build/pdf.worker.mjs')).href;
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(BOOT, {
    eval: true,
    execArgv: [],
    workerData: { entry, port: port2 },
    transferList: [port2],
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
  });
  const parser = library.PDFWorker.create({ port: port1 as never, verbosity: library.VerbosityLevel.ERRORS });
  const stop = (): void => {
    if (thread?.worker === worker) thread = undefined;
    port1.close();
    void worker.terminate();
  };
  worker.on('error', stop);
  // While a file is being read, its deadline keeps the process alive.
  worker.unref();
  port1.unref();
  return { library, folder, worker, parser, stop };
}
