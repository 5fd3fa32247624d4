import { type Field, itemType, type LinkType } from '../contracts/field.js';
import type { Source } from '../contracts/source.js';
import { fault } from './config.js';

function linksOf(fields: Field[], path: string): { type: LinkType; where: string }[] {
  return fields.flatMap((field) => {
    const [type, where] = [itemType(field.type), `${path}.${field.name}`];
    if (type.kind === 'object') return linksOf(type.fields, where);
    return type.kind === 'link' ? [{ type, where }] : [];
  });
}

/**
 * Gives each of a source's links its target's whole name, key and template. A link within the source that leads
 * nowhere throws. One to another source is returned as a message, since that source may merely be broken.
 */
export function settleLinks(source: Source, sources: ReadonlyMap<string, Source>): string[] {
  const loose: string[] = [];
  for (const shape of Object.values(source.shapes)) {
    const fields = [...shape.fields, ...shape.interfaces.flatMap((shared) => shared.fields)];
    for (const { type, where } of linksOf(fields, `${source.name}.${shape.name}`)) {
      const [name = '', owner = source.name] = type.entity.split('.').reverse();
      const target = sources.get(owner)?.shapes[name];
      if (target?.key) {
        Object.assign(
          type,
          { entity: `${owner}.${name}` },
          target.key !== 'url' && { key: target.key, template: target.template },
        );
      } else if (owner === source.name) {
        throw fault(
          where,
          `there is no entity "${name}".`,
          "Correct the name, or add the entity to the source's entities.",
        );
      } else {
        loose.push(
          `${where}: no source that loaded has "${type.entity}", so this field is left out. Correct the name, or add that source.`,
        );
      }
    }
  }
  return loose;
}
