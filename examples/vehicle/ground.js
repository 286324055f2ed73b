// Rapier height fields on the nine squares around a position.
import RAPIER from '@dimforge/rapier3d-compat';

/** Cells along a square's side, a metre each: the same vertices and diagonals as the finest streamed meshes. */
const CELLS = 64;
const SIZE = CELLS + 1;

const squareOf = ({ x, z }) => [Math.floor(x / CELLS), Math.floor(z / CELLS)];

export class Ground {
  #world;
  #physics;
  /** By "column,row": `{ collider, ready }`. */
  #squares = new Map();

  constructor(world, physics) {
    this.#world = world;
    this.#physics = physics;
  }

  covers(position) {
    return this.#squares.get(String(squareOf(position)))?.collider !== undefined;
  }

  update(position) {
    const [col, row] = squareOf(position);
    const wanted = [-1, 0, 1].flatMap((south) => [-1, 0, 1].map((east) => [col + east, row + south]));
    for (const [name, { collider }] of this.#squares) {
      if (wanted.some((place) => String(place) === name)) continue;
      if (collider) this.#physics.removeCollider(collider, false);
      this.#squares.delete(name);
    }
    for (const place of wanted.filter((place) => !this.#squares.has(String(place)))) {
      const square = {};
      this.#squares.set(String(place), square);
      square.ready = this.#load(place, square);
    }
    return Promise.all(Array.from(this.#squares.values(), ({ ready }) => ready));
  }

  async #load([col, row], square) {
    const [x, z] = [col * CELLS, row * CELLS];
    const rows = await this.#world.heightmap({ x, z, size: SIZE, priority: 'highest' });
    if (this.#squares.get(String([col, row])) !== square) return;
    // Rapier stores columns where a heightmap has rows, and places a field by its centre.
    const columns = rows.map((_, at) => rows[(at % SIZE) * SIZE + Math.floor(at / SIZE)]);
    const scale = { x: CELLS, y: 1, z: CELLS };
    const field = RAPIER.ColliderDesc.heightfield(
      CELLS,
      CELLS,
      columns,
      scale,
      RAPIER.HeightFieldFlags.FIX_INTERNAL_EDGES,
    );
    square.collider = this.#physics.createCollider(field.setTranslation(x + CELLS / 2, 0, z + CELLS / 2));
  }
}
