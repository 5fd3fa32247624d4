import { parseRobots } from '../../../src/engine/web/robots.js';
import type { EvalSet } from '../set.js';

interface Input {
  robotsBase64: string;
  url: string;
  userAgent: string;
}

const robots: EvalSet = {
  name: 'robots',
  async predict({ corpora, note }) {
    const { cases, labels } = corpora.load<Input, boolean>('robots');
    const predictions: Record<string, boolean> = {};
    for (const { id, group, input } of cases) {
      // One case gives an empty address, which means the root.
      const url = new URL(input.url, 'http://example.com');
      const text = new TextDecoder().decode(Buffer.from(input.robotsBase64, 'base64'));
      predictions[id] = (await parseRobots(url.origin, text, input.userAgent)).allows(url);
      if (predictions[id] !== labels[id])
        note(`${id} (${group}): ${input.url} should be ${labels[id] ? 'allowed' : 'refused'}`);
    }
    return predictions;
  },
};

export default robots;
