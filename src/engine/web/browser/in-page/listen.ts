/** One thing that a person did to the element whose `data-sitegraph-mark` is `mark`. */
export type Gesture = { mark: string } & (
  | { kind: 'click' | 'enter' | 'upload' }
  | { kind: 'fill' | 'select'; value: string; secret?: boolean }
  | { kind: 'check'; checked: boolean }
);

/**
 * Runs in the page, and tells `window[binding]` what a person does. A click or an Enter is held back until that has
 * answered, since the element has to be described before it takes the page away.
 */
export function listen(binding: string): void {
  const TYPED =
    'textarea, [contenteditable], input:not([type=checkbox],[type=radio],[type=file],[type=submit],[type=button],[type=image],[type=reset])';
  const CHOSEN = 'select, option, input[type=checkbox], input[type=radio], input[type=file]';
  const CLICKABLE =
    'a, button, summary, input, [role=button], [role=link], [role=option], [role=tab], [role^=menuitem], [onclick]';
  const send: (gesture: Gesture) => Promise<void> = Reflect.get(window, binding);
  /** The Enter that was held back is being pressed again, and will click its form's button by itself. */
  let repeating = false;

  const elementOf = (event: Event): HTMLElement =>
    event.composedPath().find((node) => node instanceof Element) as HTMLElement;
  function markOf(element: Element): string {
    const mark = element.getAttribute('data-sitegraph-mark') ?? Math.random().toString(36).slice(2);
    element.setAttribute('data-sitegraph-mark', mark);
    return mark;
  }
  function hold(event: Event): void {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  const on = <Name extends keyof WindowEventMap>(
    name: Name,
    handle: (event: WindowEventMap[Name], element: HTMLElement) => unknown,
  ): void => addEventListener(name, (event) => elementOf(event) && handle(event, elementOf(event)), true);

  on('input', (event, element) => {
    const field = element as HTMLInputElement;
    const mark = markOf(element);
    if (element instanceof HTMLSelectElement) {
      return send({ mark, kind: 'select', value: element.selectedOptions[0]?.label ?? '' });
    }
    if (field.type === 'file') return send({ mark, kind: 'upload' });
    if (!event.isTrusted) return undefined;
    if (element.matches(CHOSEN)) return send({ mark, kind: 'check', checked: field.checked });
    // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are in its layout
    return send({ mark, kind: 'fill', value: field.value ?? element.innerText, secret: field.type === 'password' });
  });

  on('click', async (event, element) => {
    const chooses =
      element.closest(`${TYPED}, ${CHOSEN}`) || (element.closest('label')?.control && !element.closest('a'));
    if (!event.isTrusted || repeating || chooses || element.matches('html, body')) return;
    hold(event);
    await send({ mark: markOf(element.closest(CLICKABLE) ?? element), kind: 'click' });
    element.dispatchEvent(new MouseEvent('click', event));
  });

  on('keydown', (event, element) => {
    if (event.key !== 'Enter' || !event.isTrusted || repeating || !element.matches(`input:is(${TYPED})`)) return;
    hold(event);
    repeating = true;
    void send({ mark: markOf(element), kind: 'enter' }).finally(() => {
      repeating = false;
    });
  });
}
