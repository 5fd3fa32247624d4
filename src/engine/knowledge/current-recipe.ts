import type { Recipe } from '../../contracts/recipe.js';
import type { Operation, Source, Subject } from '../../contracts/source.js';
import { fieldsToLearn, lessonOf, listsOf } from '../read/lesson.js';

/** The lessons of the lists whose example rows teach a record a field that its own examples do not show. */
export function rowLessonsOf(source: Source, record: Operation): string[] {
  const shows = ({ examples }: Operation, field: string): boolean =>
    examples.some(({ records }) => records.some((values) => field in values));
  const fromRows = fieldsToLearn(source, record).filter(({ name }) => !shows(record, name));
  return listsOf(source, record)
    .filter((list) => fromRows.some(({ name }) => shows(list, name)))
    .map((list) => lessonOf(source, list));
}

/** Whether a recipe was learned for the fields and examples that the source has now. */
export function isCurrent({ lesson, rowLessons = [] }: Recipe, { source, operation }: Subject): boolean {
  return (
    lesson === lessonOf(source, operation) && rowLessons.every((each) => rowLessonsOf(source, operation).includes(each))
  );
}
