/** The pictures of runs' steps, each a JPEG in base64. `number` is that of its ScreenshotTaken event. */
export interface Screenshots {
  get(runId: string, number: number): Promise<string | undefined>;
  put(runId: string, number: number, image: string): Promise<void>;
}
