export const PLAYBOOK_SECTIONS = ['Objective', 'Entry points', 'Flow states', 'Variants', 'Known risks'] as const;
export type PlaybookSection = (typeof PLAYBOOK_SECTIONS)[number];

export interface PlaybookPatch {
  /** The heading of a playbook that does not exist yet. */
  title: string;
  /** Who writes these lines, such as `learn Book` or `repair Book`. Its earlier lines are replaced. */
  author: string;
  lines: Partial<Record<PlaybookSection, string[]>>;
}

const HEADING = /^#{1,2} +(.*?)[ #]*$/;
const FENCE = /^\s*(```|~~~)/;

/** A playbook with one author's lines brought up to date. Every other line stays as it is, where it is. */
export function patchPlaybook(text: string | undefined, { title, author, lines }: PlaybookPatch): string {
  const ending = text?.includes('\r\n') ? '\r\n' : '\n';
  const mark = `<!-- ${plain(author).replaceAll('--', '-')} -->`;
  let all = (text?.trim() ? text.trimEnd() : `# ${plain(title)}`).split(/\r?\n/);
  for (const section of PLAYBOOK_SECTIONS) {
    if (!rangeOf(all, section)) all = withSection(all, section);
    const [start, end] = rangeOf(all, section) as [number, number];
    const own = (lines[section] ?? []).map((line) => `- ${plain(line)} ${mark}`);
    all.splice(start, end - start, ...replaced(all.slice(start, end), mark, own));
  }
  return all.join(ending).trimEnd() + ending;
}

/** A site's text must not start a line, a tag or a comment of its own. */
function plain(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/<(?=[!/a-z])/gi, '&lt;')
    .trim();
}

function headingsOf(lines: string[]): { index: number; name: string }[] {
  let fenced = false;
  return lines.flatMap((line, index) => {
    if (FENCE.test(line)) fenced = !fenced;
    const name = fenced ? undefined : HEADING.exec(line)?.[1];
    return name === undefined ? [] : [{ index, name: name.toLowerCase() }];
  });
}

/** The lines under a section's heading. */
function rangeOf(lines: string[], section: PlaybookSection): [number, number] | undefined {
  const headings = headingsOf(lines);
  const at = headings.findIndex(({ name }) => name === section.toLowerCase());
  const heading = headings[at];
  return heading && [heading.index + 1, headings[at + 1]?.index ?? lines.length];
}

function withSection(lines: string[], section: PlaybookSection): string[] {
  const later = PLAYBOOK_SECTIONS.slice(PLAYBOOK_SECTIONS.indexOf(section) + 1);
  const [start] = later.map((other) => rangeOf(lines, other)).find(Boolean) ?? [];
  if (start !== undefined) return lines.toSpliced(start - 1, 0, `## ${section}`, '');
  // A fence that a person left open would swallow the heading.
  const isOpen = lines.filter((line) => FENCE.test(line)).length % 2 === 1;
  return [...lines, ...(isOpen ? ['```'] : []), ...(lines.at(-1) ? [''] : []), `## ${section}`, ''];
}

function replaced(body: string[], mark: string, own: string[]): string[] {
  const isOwn = (line: string): boolean => line.trimEnd().endsWith(mark);
  const kept = body.filter((line) => !isOwn(line));
  const first = body.findIndex(isOwn);
  if (first >= 0) return own.length || kept.some(Boolean) ? kept.toSpliced(first, 0, ...own) : [''];
  if (!own.length) return body;
  const written = kept.slice(0, kept.findLastIndex((line) => line.trim() !== '') + 1);
  return [...written, ...(written.at(-1)?.startsWith('- ') ? [] : ['']), ...own, ''];
}
