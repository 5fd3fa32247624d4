import answer from './generated/answer.js';
import nextPage from './generated/nextPage.js';
import precision from './generated/precision.js';
import product from './generated/product.js';
import recall from './generated/recall.js';
import row from './generated/row.js';

export const TRAINED = {
  /** Is this the field's value on this page or row? */
  answer,
  /** Does this control lead to the next page of the list? */
  nextPage,
  /** Where this locator gives a value, is it the right one? */
  precision,
  /** Is this the price, code or stock of the product that the page is about? */
  product,
  /** Where there is a value, does this locator give one? */
  recall,
  /** Is this one of the list's rows? */
  row,
};
