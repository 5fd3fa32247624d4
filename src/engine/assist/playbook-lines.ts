import { describeState, describeTarget, type StageData } from '../../contracts/steps.js';
import { describeStep } from '../agent/browse/learn-stages.js';
import type { PlaybookPatch } from '../induce/playbook.js';

/** What learned stages add to a site's playbook. */
export function playbookPatchOf(
  operation: string,
  objective: string,
  stages: StageData[],
): Omit<PlaybookPatch, 'title'> {
  const placeOf = ({ match }: StageData): string =>
    [match.url ?? 'the page', match.visible?.length && `showing ${match.visible.map(describeTarget).join(' and ')}`]
      .filter(Boolean)
      .join(' ');
  const lineOf = (stage: StageData): string => `On ${placeOf(stage)}: ${stage.steps.map(describeStep).join('; ')}.`;
  const signsIn = stages.some(({ steps }) => JSON.stringify(steps).includes('{{secret.'));
  const writes = stages.flatMap(({ steps }) => steps.filter(({ effect }) => effect));
  return {
    author: `agent ${operation}`,
    lines: {
      Objective: [`${operation}: ${objective}`],
      'Entry points': stages.slice(0, 1).map((stage) => `${operation} starts on ${placeOf(stage)}.`),
      'Flow states': stages.filter(({ variant }) => !variant).map(lineOf),
      Variants: [
        ...(signsIn ? ['A profile that is signed in skips the sign-in.'] : []),
        ...stages.flatMap((stage) =>
          stage.variant ? `Variant ${stage.variant}, where the ways before it fail. ${lineOf(stage)}` : [],
        ),
      ],
      'Known risks': writes.map(
        (step) =>
          `This changes the site, and must not be repeated: ${describeStep(step)}.${step.requires ? ` It requires ${describeState(step.requires)}.` : ''}`,
      ),
    },
  };
}
