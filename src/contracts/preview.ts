/** A page for a person to look at. The task `preview` gives it as the run's `detail`. */
export interface Preview {
  /** A whole document with no script, and with its styles and images inside it. */
  html: string;
  /** It was taken from a browser. */
  rendered: boolean;
  /** How many styles, images and fonts were left out. */
  missing: number;
  /** Pages whose addresses are built like this one's. */
  siblings: string[];
  /** Where the page's pager leads, if it has one. */
  nextPage?: string;
}
