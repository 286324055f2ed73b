// A car on endless terrain: three.js draws `world.stream`, and Rapier collides with `world.heightmap`.
// Run `endless-terrain serve` in the checkout and open /examples/vehicle/, perhaps with ?preset=canyon&seed=3.
import RAPIER from '@dimforge/rapier3d-compat';
import { World } from 'endless-terrain/world';
import * as THREE from 'three';
import { Car } from './car.js';
import { Ground } from './ground.js';
import { Scenery } from './scenery.js';

const STEP = 1 / 60;
/** After a slow frame, the most seconds that physics catches up on. */
const LONGEST_FRAME = 0.25;

const query = new URLSearchParams(location.search);
export const world = await World.create({ preset: query.get('preset') ?? 'dunes', seed: query.get('seed') ?? 7 });
await RAPIER.init();

/** The most level dry spot within a few kilometres of the origin. */
function findStart() {
  const spots = Array.from({ length: 400 }, (_, at) => ({ x: (at % 20) * 200, z: Math.floor(at / 20) * 200 }));
  const level = ({ x, z }) => (world.heightAt(x, z) > (world.seaLevel ?? -Infinity) + 3 ? world.normalAt(x, z).y : 0);
  return spots.reduce((best, spot) => (level(spot) > level(best) ? spot : best));
}

const start = findStart();
export const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const ground = new Ground(world, physics);
export const scenery = new Scenery(world);
export const car = new Car(physics, { ...start, y: world.heightAt(start.x, start.z) + 1.5 });
scenery.scene.add(car.model);
await Promise.all([ground.update(start), scenery.update(start)]);

const held = new Set();
let driven = false;
addEventListener('keyup', ({ code }) => held.delete(code));
addEventListener('blur', () => held.clear());
addEventListener('keydown', ({ code }) => {
  held.add(code);
  driven = true;
  const { x, z } = car.model.position;
  if (code === 'KeyR') car.reset({ x, y: world.heightAt(x, z) + 1.5, z });
});
const pressed = (...codes) => Number(codes.some((code) => held.has(code)));

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
const camera = new THREE.PerspectiveCamera(55, 1, 0.5, 5000);
document.body.append(renderer.domElement);
function resize() {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener('resize', resize);
resize();

/** Trails the car, and stays above the ground. */
function follow(seconds) {
  const { position } = car.model;
  const behind = car.model.getWorldDirection(new THREE.Vector3()).setY(0).setLength(-10).add(position);
  behind.y = Math.max(position.y, world.heightAt(behind.x, behind.z)) + 3.5;
  camera.position.lerp(behind, 1 - Math.exp(-5 * seconds));
  camera.lookAt(position.x, position.y + 2, position.z);
}
follow(Infinity);

let before;
let owed = 0;
renderer.setAnimationLoop((now) => {
  const seconds = Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME);
  before = now;
  // Physics waits where the ground has not arrived.
  for (owed += seconds; owed >= STEP && ground.covers(car.model.position); owed -= STEP) {
    const throttle = driven ? pressed('ArrowUp', 'KeyW') - pressed('ArrowDown', 'KeyS') : 0.6;
    car.drive(throttle, pressed('ArrowLeft', 'KeyA') - pressed('ArrowRight', 'KeyD'), STEP);
    physics.step();
  }
  owed %= STEP;
  car.pose();
  ground.update(car.model.position);
  scenery.update(car.model.position);
  follow(seconds);
  renderer.render(scenery.scene, camera);
});
