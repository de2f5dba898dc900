// A skinned figure with a ponytail, long ears and a tail, and a dance for it. It stands on y = 0 and faces +Z.

import {
  Bone,
  BufferAttribute,
  type BufferGeometry,
  CatmullRomCurve3,
  Color,
  CylinderGeometry,
  Group,
  MathUtils,
  MeshStandardMaterial,
  Skeleton,
  SkinnedMesh,
  SphereGeometry,
  Vector3,
  type Vector3Tuple,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

const [FUR, CREAM, DARK, COAT, TROUSERS, HAIR] = [0xe8762c, 0xfaf0e0, 0x2c2428, 0x2a8fa8, 0x36405c, 0x8a2c20];
const HIP_HEIGHT = 0.82;

const material = new MeshStandardMaterial({ vertexColors: true, roughness: 0.75 });

/** Bones and the skin on them, both given in model space. */
class Builder {
  readonly bones: Bone[] = [];
  readonly parts: BufferGeometry[] = [];
  readonly #places: Vector3[] = [];

  /** Bones that each hang from the one before. Returns their indices. */
  chain(parent: number | undefined, joints: Record<string, Vector3Tuple>): number[] {
    return Object.entries(joints).map(([name, place]) => {
      const bone = Object.assign(new Bone(), { name });
      bone.position.set(...place);
      this.#places.push(bone.position.clone());
      if (parent !== undefined) {
        bone.position.sub(this.#places[parent]);
        this.bones[parent].add(bone);
      }
      return (parent = this.bones.push(bone) - 1);
    });
  }

  /** The same with numbered names. */
  strand(parent: number, name: string, places: Vector3Tuple[]): number[] {
    return this.chain(parent, Object.fromEntries(places.map((place, link) => [`${name}_${link + 1}`, place])));
  }

  /** A tube with closed ends along some bones. `colors` are spread evenly over its length. */
  limb(bones: number[], radii: number[], colors: number[]): void {
    const path = new CatmullRomCurve3(bones.map((bone) => this.#places[bone]));
    const girth = new CatmullRomCurve3(radii.map((radius) => new Vector3(radius)));
    const tube = new CylinderGeometry(1, 1, 1, 14, 32, true);
    const position = tube.getAttribute("position");
    const shares = Array.from({ length: position.count }, (_, vertex) =>
      MathUtils.clamp(position.getY(vertex) + 0.5, 0, 1),
    );
    shares.forEach((share, vertex) => {
      const along = path.getTangent(share);
      const across = new Vector3(1, 0, 0).projectOnPlane(along).normalize();
      const round = across
        .clone()
        .cross(along)
        .multiplyScalar(position.getZ(vertex))
        .addScaledVector(across, position.getX(vertex));
      const radius = share < 0.01 || share > 0.99 ? 0 : girth.getPoint(share).x;
      position.setXYZ(vertex, ...path.getPoint(share).addScaledVector(round, radius).toArray());
    });
    tube.computeVertexNormals();
    this.#skin(tube, (vertex) => {
      const link = MathUtils.clamp(shares[vertex] * (bones.length - 1) - 0.5, 0, bones.length - 2);
      const color = colors[Math.min(Math.floor(shares[vertex] * colors.length), colors.length - 1)];
      return {
        bones: [bones[Math.floor(link)], bones[Math.floor(link) + 1]],
        blend: MathUtils.smoothstep(link % 1, 0.1, 0.9),
        color,
      };
    });
  }

  /** An ellipsoid on one bone. */
  blob(bone: number, center: Vector3Tuple, radii: Vector3Tuple, color: number): void {
    const ball = new SphereGeometry(1, 20, 14).scale(...radii).translate(...center);
    this.#skin(ball, () => ({ bones: [bone, bone], blend: 0, color }));
  }

  #skin(part: BufferGeometry, of: (vertex: number) => { bones: number[]; blend: number; color: number }): void {
    const vertices = Array.from({ length: part.getAttribute("position").count }, (_, vertex) => of(vertex));
    const colors = vertices.flatMap(({ color }) => new Color(color).toArray());
    part.setAttribute(
      "skinIndex",
      new BufferAttribute(new Uint16Array(vertices.flatMap(({ bones }) => [...bones, 0, 0])), 4),
    );
    part.setAttribute(
      "skinWeight",
      new BufferAttribute(new Float32Array(vertices.flatMap(({ blend }) => [1 - blend, blend, 0, 0])), 4),
    );
    this.parts.push(part.setAttribute("color", new BufferAttribute(new Float32Array(colors), 3)));
  }
}

export function fox(): Group {
  const body = new Builder();
  const [hips, spine, chest, neck, head] = body.chain(undefined, {
    hips: [0, HIP_HEIGHT, 0],
    spine: [0, 0.96, 0],
    chest: [0, 1.1, 0],
    neck: [0, 1.27, 0],
    head: [0, 1.35, 0],
  });
  body.limb([hips, spine, chest, neck, head], [0.15, 0.135, 0.145, 0.085, 0.04], [COAT, COAT, COAT, CREAM]);
  body.blob(hips, [0, 0.82, 0], [0.17, 0.11, 0.155], TROUSERS);
  body.blob(head, [0, 1.47, 0.01], [0.17, 0.155, 0.16], FUR);
  body.blob(head, [0, 1.41, 0.11], [0.095, 0.06, 0.12], CREAM);
  body.blob(head, [0, 1.43, 0.228], [0.026, 0.019, 0.018], DARK);
  body.blob(head, [0, 1.525, -0.025], [0.168, 0.125, 0.16], HAIR);

  // prettier-ignore
  const ponytail = body.strand(head, "ponytail", [[0, 1.58, -0.12], [0, 1.62, -0.24], [0, 1.54, -0.34], [0, 1.42, -0.37], [0, 1.3, -0.35], [0, 1.18, -0.32]]);
  body.limb(ponytail, [0.03, 0.05, 0.07, 0.062, 0.04, 0.005], [HAIR]);
  // prettier-ignore
  const tail = body.strand(hips, "tail", [[0, 0.82, -0.1], [0, 0.74, -0.25], [0, 0.69, -0.41], [0, 0.7, -0.57], [0, 0.77, -0.72], [0, 0.89, -0.84]]);
  body.limb(tail, [0.035, 0.07, 0.115, 0.125, 0.085, 0.005], [FUR, FUR, FUR, CREAM]);

  for (const [side, x] of [
    ["l", 1],
    ["r", -1],
  ] as const) {
    const arm = body.chain(chest, {
      [`upperarm_${side}`]: [0.15 * x, 1.2, 0],
      [`lowerarm_${side}`]: [0.26 * x, 1, 0],
      [`hand_${side}`]: [0.33 * x, 0.8, 0.02],
    });
    body.limb(arm, [0.055, 0.044, 0.034], [COAT, FUR]);
    body.blob(arm[0], [0.14 * x, 1.19, 0], [0.068, 0.062, 0.062], COAT);
    body.blob(arm[2], [0.335 * x, 0.78, 0.02], [0.048, 0.058, 0.048], DARK);
    const leg = body.chain(hips, {
      [`thigh_${side}`]: [0.085 * x, 0.8, 0],
      [`calf_${side}`]: [0.095 * x, 0.43, 0.01],
      [`foot_${side}`]: [0.1 * x, 0.06, 0],
    });
    body.limb(leg, [0.085, 0.07, 0.055], [TROUSERS]);
    body.blob(leg[2], [0.1 * x, 0.048, 0.045], [0.056, 0.048, 0.11], DARK);
    // prettier-ignore
    const ear = body.strand(head, `ear_${side}`, [[0.09 * x, 1.56, 0.01], [0.13 * x, 1.68, 0], [0.16 * x, 1.78, 0], [0.18 * x, 1.88, 0]]);
    body.limb(ear, [0.05, 0.058, 0.036, 0.003], [FUR, FUR, DARK]);
    body.blob(head, [0.068 * x, 1.49, 0.148], [0.02, 0.028, 0.016], DARK);
    // prettier-ignore
    const lock = body.strand(head, `hair_${side}`, [[0.14 * x, 1.55, 0.04], [0.19 * x, 1.46, 0.05], [0.2 * x, 1.37, 0.06], [0.19 * x, 1.28, 0.07]]);
    body.limb(lock, [0.025, 0.032, 0.024, 0.004], [HAIR]);
  }

  const mesh = Object.assign(new SkinnedMesh(mergeGeometries(body.parts), material), {
    castShadow: true,
    receiveShadow: true,
    frustumCulled: false,
  });
  mesh.add(body.bones[hips]).bind(new Skeleton(body.bones));
  return Object.assign(new Group().add(mesh), { name: "fox" });
}

/** Poses the limbs. Hair, ears and tail are not animated at all. */
export function dance(figure: Group, time: number): void {
  const beat = 2 * Math.PI * time * 0.95;
  const [sway, hop] = [Math.sin(beat), Math.abs(Math.sin(beat))];
  // Every eight seconds it spins round.
  const spin = 2 * Math.PI * MathUtils.smootherstep(time % 8, 6.6, 8);
  const turn = (name: string, x: number, y: number, z: number): unknown =>
    figure.getObjectByName(name)?.rotation.set(x, y, z);
  figure.getObjectByName("hips")?.position.set(0.06 * sway, HIP_HEIGHT + 0.11 * hop - 0.01, 0);
  turn("hips", 0, 0.4 * sway + spin, -0.08 * sway);
  turn("chest", 0.06, -0.3 * sway, 0.14 * sway);
  turn("head", 0.1 * Math.cos(2 * beat), 0.25 * sway, -0.1 * sway);
  for (const [side, x] of [
    ["l", 1],
    ["r", -1],
  ] as const) {
    const lift = Math.max(x * sway, 0);
    turn(`thigh_${side}`, -0.1 - 0.8 * lift, 0, 0.08 * sway);
    turn(`calf_${side}`, 0.2 + 1.2 * lift, 0, 0);
    turn(`upperarm_${side}`, 0.6 * x * sway - 0.2, 0, 0.35 * x * hop);
    turn(`lowerarm_${side}`, -1.3, 0, 0);
  }
}
