import { namesOf, type Spot } from '../../page/metadata/scene.js';
import { lineOf } from '../../page/text.js';

const COMMENTS = /(?:^|\s)(?:comments?|comments?[-_]?(?:list|area|section|body)|replies)(?:\s|$)/i;

/** What stands near the headline or in the article's footer. Under a short post, readers' comments are near too. */
export function besideHeadline(scene: Spot[], reach: { before: number; after: number }): Spot[] {
  const headline = scene.find(({ distance, remove, text }) => text && distance === 1 && remove === 0);
  const shared = new Set(headline && lineOf(headline.element));
  return scene.filter(
    ({ element, hidden, distance, inFooter }) =>
      !hidden &&
      (inFooter || (distance > reach.before && distance < reach.after)) &&
      !lineOf(element).some((each) => !shared.has(each) && COMMENTS.test(namesOf(each))),
  );
}
