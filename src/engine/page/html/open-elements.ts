import type { Element } from 'domhandler';
import { LIMITS } from '../../../contracts/limits.js';
import { PAGE_LIMITS, tooLarge } from './limits.js';
import { BUTTON, FOREIGN, IMPLIED_END, PARAGRAPH, SCOPE, TEMPLATE } from './names.js';

/** The standard's stack of open elements, each with its classes. A search gives a place in it, or -1. */
export class OpenElements {
  /** The place of the current element. */
  top = -1;
  templates = 0;
  /** Every block asks whether a paragraph is open, so the usual answer is kept at hand. */
  private paragraphs = 0;
  private steps = 0;
  private readonly elements: Element[] = [];
  private readonly classes: number[] = [];

  get current(): Element {
    return this.elements[this.top] as Element;
  }

  at(place: number): Element {
    return this.elements[place] as Element;
  }

  /** Whether the element at a place is in one of these classes. */
  is(place: number, classes: number): boolean {
    return place >= 0 && ((this.classes[place] as number) & classes) !== 0;
  }

  isNamed(place: number, name: string): boolean {
    return place >= 0 && place <= this.top && this.at(place).name === name && !this.is(place, FOREIGN);
  }

  push(element: Element, classes: number): void {
    if (++this.top >= LIMITS.htmlDepth) throw tooLarge(`nests its tags more than ${LIMITS.htmlDepth} deep`);
    this.elements[this.top] = element;
    this.classes[this.top] = classes;
    this.count(classes, 1);
  }

  pop(): void {
    this.count(this.classes[this.top--] as number, -1);
  }

  /** Closes the element at a place and all inside it. Does nothing, and says so, for a search that found none. */
  close(place: number): boolean {
    if (place < 0) return false;
    while (this.top >= place) this.pop();
    return true;
  }

  closeParagraph(): boolean {
    return this.paragraphs > 0 && this.close(this.findClass(PARAGRAPH, SCOPE | BUTTON));
  }

  closeImplied(except?: string): void {
    while (this.is(this.top, IMPLIED_END) && this.current.name !== except) this.pop();
  }

  /** Closes elements until the current one is in one of these classes. */
  closeDownTo(classes: number): void {
    while (!this.is(this.top, classes)) this.pop();
  }

  /** The innermost HTML element of a name, looking no further out than one in the classes `boundary`. */
  find(name: string, boundary: number): number {
    let place = this.top;
    while (place >= 0 && !this.isNamed(place, name) && !this.is(place, boundary)) place--;
    this.spend(this.top - place);
    return this.isNamed(place, name) ? place : -1;
  }

  findClass(classes: number, boundary: number): number {
    let place = this.top;
    while (place >= 0 && !this.is(place, classes | boundary)) place--;
    this.spend(this.top - place);
    return this.is(place, classes) ? place : -1;
  }

  placeOf(element: Element): number {
    let place = this.top;
    while (place >= 0 && this.elements[place] !== element) place--;
    this.spend(this.top - place);
    return place;
  }

  isInScope(place: number): boolean {
    return place >= 0 && this.findClass(SCOPE, 0) <= place;
  }

  replace(place: number, element: Element): void {
    this.elements[place] = element;
  }

  insert(place: number, element: Element, classes: number): void {
    this.push(element, classes);
    this.elements.splice(place, 0, ...this.elements.splice(this.top, 1));
    this.classes.splice(place, 0, ...this.classes.splice(this.top, 1));
  }

  remove(place: number): void {
    if (place < 0) return;
    this.count(this.classes[place] as number, -1);
    this.elements.splice(place, 1);
    this.classes.splice(place, 1);
    this.top--;
  }

  /** Counts work that does not move on through the page. */
  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > PAGE_LIMITS.steps) throw tooLarge('has too many unclosed or misnested tags to be read');
  }

  private count(classes: number, change: number): void {
    if (classes & PARAGRAPH) this.paragraphs += change;
    else if (classes & TEMPLATE) this.templates += change;
  }
}
