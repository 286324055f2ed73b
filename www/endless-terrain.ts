// The package's entry: defines <endless-terrain>. It holds only the element's shell, and the rest loads on demand.
import { EndlessTerrainElement } from './element/element.ts';
import type { StopAttributes, TagProps, TerrainAttributes } from './element/jsx.ts';

export type * from './element/types.ts';
export type {} from './engine/files.ts';
export type { Session } from './session/session.ts';
export type * from './session/types.ts';
export { EndlessTerrainElement };

// A server has no registry, and a page may load this script twice.
if (globalThis.customElements && !customElements.get('endless-terrain')) {
  customElements.define('endless-terrain', EndlessTerrainElement);
}

/** The tags, for a JSX runtime's `IntrinsicElements`. React's and the global one have them already. */
export interface TerrainTags {
  'endless-terrain': TagProps<TerrainAttributes>;
  'terrain-stop': TagProps<StopAttributes>;
  'terrain-marker': TagProps<{ at: string }>;
}

declare global {
  interface HTMLElementTagNameMap {
    'endless-terrain': EndlessTerrainElement;
  }
  namespace JSX {
    interface IntrinsicElements extends TerrainTags {}
  }
  namespace React.JSX {
    interface IntrinsicElements extends TerrainTags {}
  }
}
