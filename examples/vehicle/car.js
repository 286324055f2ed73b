// A four-wheel-drive car on Rapier's ray-cast vehicle, and its model. It faces +z.
import RAPIER from '@dimforge/rapier3d-compat';
import * as THREE from 'three';

const KILOGRAMS = 1200;
const NEWTONS_PER_WHEEL = 3200;
/** In metres a second, where the engine has no force left. */
const TOP_SPEED = 32;
const WHEEL_RADIUS = 0.5;
const SPRING_LENGTH = 0.55;
/** The front pair first. */
const WHEELS = [1.35, -1.35].flatMap((z) => [1.05, -1.05].map((x) => ({ x, y: 0, z })));

function part(geometry, color, y = 0, z = 0) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color }));
  mesh.position.set(0, y, z);
  mesh.castShadow = true;
  return mesh;
}

export class Car {
  model = new THREE.Group();
  #body;
  #vehicle;
  #wheels;
  #steering = 0;

  constructor(physics, { x, y, z }) {
    const body = RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y, z).setAngularDamping(1).setCanSleep(false);
    this.#body = physics.createRigidBody(body.setCcdEnabled(true));
    // A centre of mass below the floor keeps the car on its wheels.
    const mass = [KILOGRAMS, { x: 0, y: -0.6, z: 0 }, { x: 2200, y: 2400, z: 1400 }, { x: 0, y: 0, z: 0, w: 1 }];
    physics.createCollider(RAPIER.ColliderDesc.cuboid(0.9, 0.3, 1.9).setMassProperties(...mass), this.#body);

    this.#vehicle = physics.createVehicleController(this.#body);
    this.#vehicle.setIndexForwardAxis = 2;
    this.#wheels = WHEELS.map((mount, index) => {
      this.#vehicle.addWheel(mount, { x: 0, y: -1, z: 0 }, { x: -1, y: 0, z: 0 }, SPRING_LENGTH, WHEEL_RADIUS);
      this.#vehicle.setWheelSuspensionStiffness(index, 26);
      this.#vehicle.setWheelSuspensionCompression(index, 3);
      this.#vehicle.setWheelSuspensionRelaxation(index, 4);
      this.#vehicle.setWheelMaxSuspensionForce(index, 40_000);
      this.#vehicle.setWheelFrictionSlip(index, 2.5);
      return part(new THREE.CylinderGeometry(WHEEL_RADIUS, WHEEL_RADIUS, 0.4, 14).rotateZ(Math.PI / 2), '#222');
    });
    this.model.add(
      part(new THREE.BoxGeometry(1.8, 0.6, 3.8), '#c8321e'),
      part(new THREE.BoxGeometry(1.55, 0.5, 1.8), '#24333f', 0.55, -0.3),
      part(new THREE.BoxGeometry(1.65, 0.08, 1.95), '#eee', 0.84, -0.3),
      ...this.#wheels,
    );
    this.pose();
  }

  /** `throttle` and `steer` run from -1 to 1; positive is forward and left. */
  drive(throttle, steer, seconds) {
    const pace = Math.min(Math.abs(this.#vehicle.currentVehicleSpeed()) / TOP_SPEED, 1);
    this.#steering += (steer * (0.55 - 0.4 * pace) - this.#steering) * 6 * seconds;
    for (const index of WHEELS.keys()) {
      this.#vehicle.setWheelEngineForce(index, throttle * NEWTONS_PER_WHEEL * (1 - pace));
      this.#vehicle.setWheelBrake(index, throttle ? 0 : 12);
      this.#vehicle.setWheelSteering(index, index < 2 ? this.#steering : 0);
    }
    this.#vehicle.updateVehicle(seconds);
  }

  reset(position) {
    this.#body.setTranslation(position);
    this.#body.setRotation({ x: 0, y: 0, z: 0, w: 1 });
    this.#body.setLinvel({ x: 0, y: 0, z: 0 });
    this.#body.setAngvel({ x: 0, y: 0, z: 0 });
  }

  /** Moves the model to where physics has the car. */
  pose() {
    this.model.position.copy(this.#body.translation());
    this.model.quaternion.copy(this.#body.rotation());
    for (const [index, wheel] of this.#wheels.entries()) {
      wheel.position.copy(WHEELS[index]).setY(-this.#vehicle.wheelSuspensionLength(index));
      wheel.rotation.set(this.#vehicle.wheelRotation(index), this.#vehicle.wheelSteering(index), 0, 'YXZ');
    }
  }
}
