/** What a document is doing. */
export interface Pulse {
  /** Differs after any change to the document, and between documents. */
  version: string;
  parsing: boolean;
  /** The shortest delay among the timers that may still bring content; -1 for none. */
  timerMs: number;
  /** The page says that it is loading: a spinner, a skeleton or the word. */
  saysLoading: boolean;
}

export interface Probe {
  pulse(): Promise<Pulse>;
  /** Some script wants to know what has been scrolled into view. */
  watchesScrolling: boolean;
}

/** Runs in every document before the page's own scripts. It is sent as text, so it can use nothing outside itself. */
export function installProbe(): void {
  /** A timer that has come round this often without adding an element is a clock or an animation. */
  const IDLE_ROUNDS = 3;
  const LOADING_TEXT =
    /^(loading|fetching|please wait|lädt|wird geladen|chargement|cargando|読み込み中|加载中)(?:[\p{L} ]{0,24}(?:\.{3}|…))?$/iu;
  const LOADING_CSS =
    '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),.spinner,.skeleton,.loading,.loader,.is-loading,' +
    '.spinner-border,.spinner-grow,.animate-spin,.fa-spin,[class*=skeleton i]:empty';
  const { setTimeout: later, requestAnimationFrame: nextFrame } = window;
  const id = Math.random();
  const timers = new Map<number, { delay: number; round: number }>();
  let changes = 0;
  let growth = 0;
  let round = 0;

  const note = (records: MutationRecord[]): void => {
    if (records.length) changes++;
    if (records.some(({ addedNodes }) => [...addedNodes].some((node) => node.nodeType === 1))) growth++;
  };
  const observer = new MutationObserver(note);
  const observe = (root: Node): void =>
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  const shadowRoots: WeakRef<ShadowRoot>[] = [];
  // Watching the parser add each node would cost more than the parse.
  document.addEventListener('readystatechange', () => observe(document), { once: true });
  if (document.readyState !== 'loading') observe(document);
  // A shared worker would outlive the page, and fetch where its traffic is not seen. Sites do without, as on Android.
  Reflect.deleteProperty(window, 'SharedWorker');
  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (init: ShadowRootInit): ShadowRoot {
    const root = attachShadow.call(this, init);
    shadowRoots.push(new WeakRef(root));
    observe(root);
    changes++;
    return root;
  };

  type Schedule = (callback: unknown, delay?: number, ...rest: unknown[]) => number;
  /** Frame callbacks have their own ids, which `sign` keeps apart from those of timers. */
  const track =
    (schedule: Schedule, repeats: boolean, sign: number): Schedule =>
    (callback, delay, ...rest) => {
      if (typeof callback !== 'function') return schedule(callback, delay, ...rest);
      const timer = { delay: Math.max(0, Number(delay) || 0), round: repeats ? IDLE_ROUNDS - 1 : round };
      let grown = growth;
      const handle = schedule(
        (...values: unknown[]) => {
          if (!repeats) timers.delete(sign * handle);
          round = growth === grown ? timer.round + 1 : 0;
          grown = growth;
          try {
            callback.apply(window, values);
          } finally {
            note(observer.takeRecords());
            timer.round = growth === grown ? round : IDLE_ROUNDS - 1;
            round = 0;
          }
        },
        delay,
        ...rest,
      );
      timers.set(sign * handle, timer);
      return handle;
    };
  const forget = (cancel: (handle: number) => void, sign: number) => (handle: number) => {
    timers.delete(sign * handle);
    cancel(handle);
  };
  Object.assign(window, {
    setTimeout: track(later as Schedule, false, 1),
    setInterval: track(window.setInterval as Schedule, true, 1),
    requestAnimationFrame: track(nextFrame as Schedule, false, -1),
    clearTimeout: forget(window.clearTimeout, 1),
    clearInterval: forget(window.clearInterval, 1),
    cancelAnimationFrame: forget(window.cancelAnimationFrame, -1),
  });

  const shown = (element: Element | null): boolean =>
    element?.checkVisibility({ visibilityProperty: true, opacityProperty: true }) ?? false;
  function saysLoading(root: Document | ShadowRoot): boolean {
    if ([...root.querySelectorAll(LOADING_CSS)].some(shown)) return true;
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const { length, data, parentElement } = texts.currentNode as Text;
      if (length < 120 && LOADING_TEXT.test(data.trim()) && shown(parentElement)) return true;
    }
    return false;
  }

  /** Resolves once the page has run all the work that it has queued, however slow the machine. */
  const { scheduler } = window as { scheduler?: { postTask(task: () => void, options: object): unknown } };
  const drained = (): Promise<void> =>
    new Promise((resolve) => {
      scheduler?.postTask(resolve, { priority: 'background' });
      later(resolve, 250);
    });

  let checked = { changes: -1, loading: false };
  const probe: Probe = {
    watchesScrolling: false,
    async pulse() {
      await drained();
      let timerMs = -1;
      for (const timer of timers.values()) {
        if (timer.round < IDLE_ROUNDS && (timerMs < 0 || timer.delay < timerMs)) timerMs = timer.delay;
      }
      if (checked.changes !== changes) {
        const roots = [document, ...shadowRoots.flatMap((root) => root.deref() ?? [])];
        checked = { changes, loading: roots.some(saysLoading) };
      }
      const parsing = document.readyState === 'loading';
      return { version: `${id}:${changes}`, parsing, timerMs, saysLoading: checked.loading };
    },
  };
  const { observe: observeView } = IntersectionObserver.prototype;
  IntersectionObserver.prototype.observe = function (target: Element): void {
    probe.watchesScrolling = true;
    observeView.call(this, target);
  };
  for (const target of [window, document]) {
    target.addEventListener = (...given: Parameters<EventTarget['addEventListener']>): void => {
      probe.watchesScrolling ||= given[0] === 'scroll';
      EventTarget.prototype.addEventListener.apply(target, given);
    };
  }
  Object.defineProperty(window, Symbol.for('sitegraph.probe'), { value: probe });
}

/** Runs in the page. A document that may run no script has no probe, and nothing to wait for but its parser. */
export function takePulse(): Pulse | Promise<Pulse> {
  const probe: Probe | undefined = Reflect.get(window, Symbol.for('sitegraph.probe'));
  const parsing = document.readyState === 'loading';
  const scriptless = !probe || matchMedia('(scripting: none)').matches;
  return scriptless ? { version: location.href, parsing, timerMs: -1, saysLoading: false } : probe.pulse();
}
