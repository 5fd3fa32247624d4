/** The name that a robots.txt uses for us. */
export const PRODUCT_TOKEN = 'Sitegraph';

/** Says what we are. The prefix is the one that crawlers customarily use, and that some servers require. */
export const USER_AGENT = `Mozilla/5.0 (compatible; ${PRODUCT_TOKEN}/0.1)`;
