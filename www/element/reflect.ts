import type { Controls, Draw, Gestures, Quality, Threading } from './types.ts';

/** Text attributes, each with the value of its property while it is absent. */
const TEXT = {
  src: '',
  preset: '',
  seed: '',
  controls: 'fly',
  gestures: 'cooperative',
  draw: 'shaded',
  quality: 'auto',
  loading: 'lazy',
  poster: '',
  alt: '',
  threading: 'single',
  room: '',
};

const NUMBERS = { detail: 1, fov: 50, 'max-fps': undefined, speed: undefined, workers: undefined };

export const REFLECTED = [...Object.keys(TEXT), ...Object.keys(NUMBERS), 'autoplay'];

export const propertyOf = (attribute: string): string => (attribute === 'max-fps' ? 'maxFps' : attribute);

// On a server the class is defined and never used.
const Base = globalThis.HTMLElement ?? Object;

/** The properties that mirror an attribute. Writing null or undefined removes the attribute. */
export class ReflectingElement extends Base {
  /** The URL of a settings file. */
  declare src: string;
  /** The name of a preset. */
  declare preset: string;
  /** A 32-bit unsigned integer or any text. It reads back as text. */
  declare seed: string | number;
  /** How the reader moves. `none` makes a backdrop, with no interface, focus or input. */
  declare controls: Controls;
  /** `greedy` takes the wheel, touches and keys without a click, for a page that is nothing but the view. */
  declare gestures: Gestures;
  /** The picture's height in degrees. */
  declare fov: number;
  /** What the picture shows. */
  declare draw: Draw;
  /** `auto` trades resolution for frame rate while the view moves. */
  declare quality: Quality;
  /** A multiplier on mesh detail. */
  declare detail: number;
  /** A cap on frames a second. */
  declare maxFps: number | undefined;
  /** Metres a second. */
  declare speed: number | undefined;
  /** Loops the tour, or cruises from `view` if there is none. */
  declare autoplay: boolean;
  /** `lazy` waits until the element nears the viewport. */
  declare loading: 'lazy' | 'eager';
  /** The URL of an image to show until terrain is drawn. */
  declare poster: string;
  /** What the view shows, for readers who cannot see it. */
  declare alt: string;
  /** The size of the page's pool, read when it starts; 0 computes inline. */
  declare workers: number | undefined;
  /** Which of logic and network leave the main thread. */
  declare threading: Threading;
  /** The WebSocket URL of a shared session. */
  declare room: string;
}

function reflect(attribute: string, read: (text: string | null) => unknown, write: (value: unknown) => unknown): void {
  Object.defineProperty(ReflectingElement.prototype, propertyOf(attribute), {
    configurable: true,
    enumerable: true,
    get(this: HTMLElement) {
      return read(this.getAttribute(attribute));
    },
    set(this: HTMLElement, value: unknown) {
      const text = write(value);
      if (text === null || text === undefined) this.removeAttribute(attribute);
      else this.setAttribute(attribute, String(text));
    },
  });
}

const same = (value: unknown) => value;
for (const [name, absent] of Object.entries(TEXT)) reflect(name, (text) => text ?? absent, same);
for (const [name, absent] of Object.entries(NUMBERS)) reflect(name, (text) => (text ? Number(text) : absent), same);
// Frameworks pass a bare attribute on as the empty string.
reflect(
  'autoplay',
  (text) => text !== null,
  (value) => (value || value === '' ? '' : null),
);
