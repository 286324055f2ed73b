// The three.js scene: streamed terrain, sea, sun and sky.
import * as THREE from 'three';

const DISTANCE = 3000;
const SKY = new THREE.Color('#bcd3e6');
const TOWARDS_SUN = new THREE.Vector3(-60, 40, 20);

export class Scenery {
  scene = new THREE.Scene();
  /** By chunk id. */
  meshes = new Map();
  #stream;
  #sun = new THREE.DirectionalLight('#fff1dc', 3.2);
  #sea = new THREE.Mesh(
    new THREE.CircleGeometry(DISTANCE).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial({ color: '#2c6286' }),
  );

  constructor(world) {
    const { scene, meshes } = this;
    scene.background = SKY;
    scene.fog = new THREE.Fog(SKY, 100, DISTANCE);
    scene.add(new THREE.HemisphereLight(SKY, '#54473a', 1.1), this.#sun, this.#sun.target, this.#sea);
    this.#sun.castShadow = true;
    this.#sea.visible = world.seaLevel !== null;
    this.#sea.position.y = world.seaLevel ?? 0;

    const material = new THREE.MeshLambertMaterial({ vertexColors: true });
    this.#stream = world.stream({
      distance: DISTANCE,
      onAdd({ id, x, z, level, positions, normals, colors, indices }) {
        const geometry = new THREE.BufferGeometry()
          .setAttribute('position', new THREE.BufferAttribute(positions, 3))
          .setAttribute('normal', new THREE.BufferAttribute(normals, 3))
          .setAttribute('color', new THREE.BufferAttribute(colors, 3))
          .setIndex(new THREE.BufferAttribute(indices, 1));
        const mesh = new THREE.Mesh(geometry, material);
        mesh.position.set(x, 0, z);
        mesh.receiveShadow = level === 0;
        meshes.set(id, mesh);
        scene.add(mesh);
      },
      onRemove({ id }) {
        meshes.get(id).removeFromParent().geometry.dispose();
        meshes.delete(id);
      },
    });
  }

  update({ x, y = 0, z }) {
    this.#sea.position.setX(x).setZ(z);
    this.#sun.target.position.set(x, y, z);
    this.#sun.position.set(x, y, z).add(TOWARDS_SUN);
    return this.#stream.update({ x, z });
  }
}
