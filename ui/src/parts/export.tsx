import type { ReactNode } from 'react';
import { search } from '../route.js';
import { LinkButton } from './controls.js';

interface ExportProps {
  /** A REST route that takes `format`. */
  path: string;
  name: string;
  parameters?: Parameters<typeof search>[0];
}

export function ExportLinks({ path, name, parameters }: ExportProps): ReactNode {
  return ['csv', 'json'].map((format) => (
    <LinkButton
      key={format}
      icon="download"
      href={path + search({ ...parameters, format })}
      download={`${name}.${format}`}
      aria-label={`Export as ${format.toUpperCase()}`}
    >
      {format.toUpperCase()}
    </LinkButton>
  ));
}
