import absence from './generated/absence.js';
import answer from './generated/answer.js';
import better from './generated/better.js';
import contested from './generated/contested.js';
import nextPage from './generated/nextPage.js';
import precision from './generated/precision.js';
import product from './generated/product.js';
import recall from './generated/recall.js';
import row from './generated/row.js';

export const TRAINED = {
  /** Does this page or row have no value for the field? */
  absence,
  /** Is this the field's value on this page or row? */
  answer,
  /** Of two locators that do not do equally well, is the first the better? The features are its own less the other's. */
  better,
  /** Where locators that fit the examples give different values, is this one's right? */
  contested,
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
