/** A node of Atlassian's document format, in which descriptions and comments are written. */
export interface DocumentNode {
  type: string;
  version?: 1;
  text?: string;
  attrs?: { text?: string; url?: string; shortName?: string; timestamp?: string };
  content?: DocumentNode[];
}

/** What stands between a node's children. Any other node holds blocks, which a blank line parts. */
const BETWEEN: Record<string, string> = {
  paragraph: '',
  heading: '',
  codeBlock: '',
  taskItem: '',
  decisionItem: '',
  caption: '',
  bulletList: '\n',
  orderedList: '\n',
  taskList: '\n',
  listItem: '\n',
  table: '\n',
  tableRow: ' | ',
};

export function textOf({ type, text, attrs = {}, content }: DocumentNode): string {
  if (type === 'hardBreak') return '\n';
  if (type === 'date') return new Date(Number(attrs.timestamp)).toISOString().slice(0, 10);
  if (!content) return text ?? attrs.text ?? attrs.url ?? attrs.shortName ?? '';
  const inner = content.map(textOf).join(BETWEEN[type] ?? '\n\n');
  return type === 'listItem' ? `- ${inner.replaceAll('\n', '\n  ')}` : inner;
}

/** Plain text as paragraphs. Jira refuses a text node that is empty. */
export function documentOf(text: string): DocumentNode {
  const paragraphs = text.split(/(?:\r?\n){2,}/).map((paragraph) => ({
    type: 'paragraph',
    content: paragraph
      .split(/\r?(\n)/)
      .filter(Boolean)
      .map((piece) => (piece === '\n' ? { type: 'hardBreak' } : { type: 'text', text: piece })),
  }));
  return { type: 'doc', version: 1, content: paragraphs };
}
