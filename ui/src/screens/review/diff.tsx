import type { ReactNode } from 'react';
import { coloured } from '../../parts/code.js';

export interface DiffLine {
  sign: '+' | '-' | ' ';
  text: string;
  /** What the line is about, in the margin. */
  part?: string;
}

const TAGS = { '+': 'ins', '-': 'del', ' ': 'div' } as const;

export function Diff({ lines }: { lines: DiffLine[] }): ReactNode {
  return (
    <div className="code diff">
      {lines.map(({ sign, text, part }, index) => {
        const Tag = TAGS[sign];
        return (
          <Tag key={index}>
            <span className="sign">{sign}</span>
            {part !== undefined && <span className="part">{part}</span>}
            <span>{coloured(visible(text))}</span>
          </Tag>
        );
      })}
    </div>
  );
}

/** A person approves what they read, so a character that hides or reorders text is spelled out. */
function visible(text: string): string {
  return text.replace(/(?!\t)[\p{Cf}\p{Cc}\u2028\u2029]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}
