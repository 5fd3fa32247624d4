import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Trouble } from '../api/client.js';
import { Labelled } from './controls.js';

interface QueryFieldProps {
  document: string;
  /** Why it was last refused. If that names a place, the caret goes there. */
  trouble?: Trouble;
  rows?: number;
}

/** A form's `document`. */
export function QueryField({ document, trouble, rows = 14 }: QueryFieldProps): ReactNode {
  const ref = useRef<HTMLTextAreaElement>(null);
  const [excerpt, setExcerpt] = useState<string>();
  useEffect(() => {
    const [line = 0, column = 0] =
      /Line (\d+), column (\d+)/
        .exec(trouble?.message ?? '')
        ?.slice(1)
        .map(Number) ?? [];
    const field = ref.current;
    if (!field || !line) return setExcerpt(undefined);
    const lines = field.value.split('\n');
    const text = lines[line - 1] ?? '';
    const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, column - 1);
    field.setSelectionRange(start, start + (/^(\w+|.)/.exec(text.slice(column - 1))?.[0].length ?? 0));
    field.focus();
    const from = Math.max(0, column - 40);
    const lead = `${line} | ${from ? '…' : ''}${text.slice(from, column - 1)}`;
    setExcerpt(`${lead}${text.slice(column - 1, column + 40)}\n${lead.replace(/[^\t]/g, ' ')}^`);
  }, [trouble]);
  return (
    <>
      <Labelled label="Query">
        <textarea
          ref={ref}
          name="document"
          className="mono"
          rows={rows}
          required
          spellCheck={false}
          aria-invalid={excerpt !== undefined}
          defaultValue={document}
          onChange={() => setExcerpt(undefined)}
        />
      </Labelled>
      {excerpt && <pre className="code excerpt">{excerpt}</pre>}
    </>
  );
}
