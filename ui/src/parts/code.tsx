import type { ReactNode } from 'react';

/** Enough for JSON, GraphQL and a source's TypeScript. Each group's name is its class. */
const TOKEN =
  /(?<comment>\/\/ .*)|(?<key>"(?:[^"\\\n]|\\.)*"(?=:))|(?<string>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|(?<keyword>\b(?:import|from|export|default|const|async|await|return|query)\b)|(?<literal>\b(?:\d+(?:\.\d+)?|true|false|null)\b)/g;
const LONGEST_COLOURED = 50_000;

export function coloured(text: string): ReactNode[] {
  if (text.length > LONGEST_COLOURED) return [text];
  const pieces: ReactNode[] = [];
  let end = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN)) {
    pieces.push(
      text.slice(end, index),
      <span key={index} className={Object.keys(groups).find((name) => groups[name])}>
        {token}
      </span>,
    );
    end = index + token.length;
  }
  return [...pieces, text.slice(end)];
}

export function Code({ children }: { children: string }): ReactNode {
  return <pre className="code">{coloured(children.trimEnd())}</pre>;
}

export function JsonCode({ value }: { value: unknown }): ReactNode {
  return <Code>{JSON.stringify(value ?? null, null, 2)}</Code>;
}

/** A description, with what stands between backticks set as code. */
export function Prose({ children }: { children: string }): ReactNode {
  return children.split(/`([^`]+)`/).map((text, index) => (index % 2 ? <code key={index}>{text}</code> : text));
}
