import type { Break, Kind, Vec3 } from "kke";
import { Color, InstancedBufferAttribute, InstancedBufferGeometry, Mesh, PlaneGeometry, ShaderMaterial } from "three";
import { hash } from "../content/textures.ts";
import type { Actor, Stage } from "./stage.ts";

/** A soft disc that drifts, grows and fades. Its look depends only on its age, so it can be scrubbed. */
interface Puff {
  born: number;
  life: number;
  from: Vec3;
  /** How far it drifts in all. */
  drift: Vec3;
  radius: number;
  color: Color;
  opacity: number;
}

const MOST = 240;

const DUST: Partial<Record<Kind, Color>> = {
  wood: new Color(0xd9bf94),
  stone: new Color(0xd6cab8),
  ceramic: new Color(0xece6da),
};
const [FLAME, FLASH, SMOKE] = [new Color(0xff7a1c), new Color(0xffeeb0), new Color(0x5c5854)];

const material = new ShaderMaterial({
  transparent: true,
  depthWrite: false,
  vertexShader: `
    attribute vec4 ball, tint;
    varying vec4 vTint;
    varying vec2 vCorner;
    void main() {
      vTint = tint;
      vCorner = position.xy;
      vec4 center = modelViewMatrix * vec4(ball.xyz, 1.0);
      // It is drawn at its near side, where the ground cuts less of it off, and fades before it fills the view.
      vTint.a *= smoothstep(1.0, 3.0, -center.z / ball.w);
      gl_Position = projectionMatrix * (center + vec4(position.xy, 0.5, 0.0) * ball.w);
    }`,
  fragmentShader: `
    varying vec4 vTint;
    varying vec2 vCorner;
    void main() {
      float depth = max(1.0 - dot(vCorner, vCorner), 0.0);
      gl_FragColor = vec4(vTint.rgb * (1.0 + 0.2 * vCorner.y), vTint.a * depth * depth);
      #include <colorspace_fragment>
    }`,
});

/** Dust, fire and smoke. They are for show, and push nothing. */
export class Effects implements Actor {
  readonly #stage: Stage;
  readonly #geometry = new InstancedBufferGeometry();
  readonly #balls = new InstancedBufferAttribute(new Float32Array(4 * MOST), 4);
  readonly #tints = new InstancedBufferAttribute(new Float32Array(4 * MOST), 4);
  /** Replaced and never changed, so that snapshots can share it. */
  #puffs: readonly Puff[] = [];

  constructor(stage: Stage) {
    this.#stage = stage;
    const quad = new PlaneGeometry(2, 2);
    this.#geometry.setIndex(quad.index).setAttribute("position", quad.getAttribute("position"));
    this.#geometry.setAttribute("ball", this.#balls).setAttribute("tint", this.#tints);
    stage.scene.add(Object.assign(new Mesh(this.#geometry, material), { frustumCulled: false, renderOrder: 1 }));
  }

  dust({ point, kind, size, pieces }: Break): void {
    const color = DUST[kind];
    const radius = 0.06 + 0.3 * Math.min(size, 2.5);
    if (color && pieces.length > 2)
      this.#burst(3, point, radius, { life: 0.6 + 2 * radius, radius, color, opacity: 0.24 });
  }

  /** Where a bullet lands. */
  hit(point: Vec3): void {
    this.#burst(1, point, 0, { life: 0.1, radius: 0.06, color: FLASH, opacity: 1 });
    this.#burst(2, point, 0.08, { life: 0.5, radius: 0.09, color: SMOKE, opacity: 0.25 });
  }

  explosion(center: Vec3, tnt: number): void {
    const size = Math.cbrt(tnt);
    this.#burst(10, center, 1.1 * size, { life: 1.4, radius: 0.8 * size, color: SMOKE, opacity: 0.3 });
    this.#burst(9, center, 0.7 * size, { life: 0.32, radius: 0.65 * size, color: FLAME, opacity: 0.9 });
    this.#burst(5, center, 0.5 * size, { life: 0.26, radius: 0.35 * size, color: FLASH, opacity: 0.9 });
    this.#burst(2, center, 0.1 * size, { life: 0.16, radius: size, color: FLASH, opacity: 1 });
  }

  isBusy(): boolean {
    return this.#puffs.some((puff) => puff.born + puff.life > this.#stage.time);
  }

  draw(time: number): void {
    let count = 0;
    for (const { born, life, from, drift, radius, color, opacity } of this.#puffs) {
      const age = Math.max(time - born, 0) / life;
      if (age >= 1) continue;
      const spread = 1 - (1 - age) ** 4;
      const [x, y, z] = from.map((start, axis) => start + spread * drift[axis]);
      this.#balls.setXYZW(count, x, y + 0.5 * age * radius, z, radius * (0.4 + 0.6 * spread + 0.4 * age));
      this.#tints.setXYZW(count++, color.r, color.g, color.b, opacity * (1 - age) ** 1.5);
    }
    this.#geometry.instanceCount = count;
    this.#balls.needsUpdate = this.#tints.needsUpdate = true;
  }

  snapshot(): { restore: () => void } {
    const puffs = this.#puffs;
    return { restore: () => (this.#puffs = puffs) };
  }

  #burst(count: number, from: Vec3, reach: number, look: Omit<Puff, "born" | "from" | "drift">): void {
    const { tick, time } = this.#stage;
    const live = this.#puffs.filter((puff) => puff.born + puff.life > time);
    const born = Array.from({ length: count }, (_, index): Puff => {
      const along = (axis: number): number => reach * (2 * hash(tick, live.length + index, axis) - 1);
      return { ...look, born: time, from, drift: [along(0), Math.abs(along(1)), along(2)] };
    });
    this.#puffs = [...live, ...born].slice(-MOST);
  }
}
