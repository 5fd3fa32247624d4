import type { Builder } from './builder.js';
import { RunType } from './runs.js';

export function declareScreenshots(builder: Builder): void {
  builder.objectField(RunType(builder), 'screenshot', (t) =>
    t.string({
      description: 'The JPEG of a ScreenshotTaken event, as a data: URL. Null once newer ones have taken its place.',
      args: { number: t.arg.int({ required: true }) },
      async resolve({ id }, { number }, { services }) {
        const image = await services.screenshots.get(id, number);
        return image && `data:image/jpeg;base64,${image}`;
      },
    }),
  );
}
