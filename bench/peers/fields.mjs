/**
 * Reads `{ css, attr, all }` fields from the page that it runs in. It is sent to the browser as text, so it can use
 * nothing from outside.
 */
export function readInPage(fields) {
  const entries = Object.entries(fields).map(([name, { css, attr, all }]) => {
    const elements = all ? [...document.querySelectorAll(css)] : [document.querySelector(css)];
    const values = elements.map((element) => (attr ? element?.getAttribute(attr) : element?.textContent)?.trim());
    return [name, all ? values.filter(Boolean) : values[0] || null];
  });
  return Object.fromEntries(entries);
}

export function readWithCheerio($, fields) {
  const entries = Object.entries(fields).map(([name, { css, attr, all }]) => {
    const elements = (all ? $(css) : $(css).first()).toArray();
    const values = elements.map((element) => (attr ? element.attribs[attr] : $(element).text())?.trim());
    return [name, all ? values.filter(Boolean) : values[0] || null];
  });
  return Object.fromEntries(entries);
}

/** No images or fonts, and no host but this machine. */
export function launchOptions(executablePath) {
  const args = [
    '--blink-settings=imagesEnabled=false',
    '--disable-remote-fonts',
    '--disable-gpu',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ];
  return { executablePath, headless: true, args };
}
