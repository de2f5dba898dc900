import { BufferAttribute, BufferGeometry, type Material, Mesh, type Object3D, Vector3 } from "three";
import type { AnyBodyId, ClothId, RopeId, Vertices, World, WorldEvent } from "../index.js";
import type { Layer } from "./layer.js";
import { blend } from "./surface.js";

/** A rope is drawn as a tube with this many sides. */
const SIDES = 6;

/** What a rope or a cloth is drawn as. It never changes, so snapshots share it. */
export interface FabricLook {
  readonly material: Material;
  readonly isRope: boolean;
}

interface Shown {
  readonly mesh: Mesh;
  readonly read: () => Vertices;
  readonly isAsleep: () => boolean;
  from: Vertices;
  to: Vertices;
  isDrawn: boolean;
}

/** Draws ropes and cloth. */
export class FabricLayer implements Layer {
  readonly #world: World;
  readonly #root: Object3D;
  readonly #shown = new Map<RopeId | AnyBodyId, Shown>();
  #looks = new Map<RopeId | AnyBodyId, FabricLook>();

  constructor(world: World, root: Object3D) {
    this.#world = world;
    this.#root = root;
  }

  add(id: RopeId | ClothId, look: FabricLook): void {
    this.#looks.set(id, look);
    this.#reconcile();
  }

  objectOf(id: RopeId | AnyBodyId): Object3D | undefined {
    return this.#shown.get(id)?.mesh;
  }

  afterStep(events: readonly WorldEvent[]): void {
    for (const event of events) if (event.type === "clothTorn") this.#drop(event.cloth);
    this.#reconcile();
    for (const shown of this.#shown.values()) {
      if (shown.isAsleep() && shown.from === shown.to) continue;
      Object.assign(shown, { from: shown.to, to: shown.isAsleep() ? shown.to : shown.read(), isDrawn: false });
    }
  }

  refresh(): void {
    for (const id of this.#shown.keys()) this.#drop(id);
    this.#reconcile();
  }

  draw(alpha: number): void {
    for (const shown of this.#shown.values()) {
      if (shown.isDrawn) continue;
      const { from, to } = shown;
      const { geometry } = shown.mesh;
      blend(geometry.getAttribute("position") as BufferAttribute, from.positions, to.positions, alpha);
      blend(geometry.getAttribute("normal") as BufferAttribute, from.normals, to.normals, alpha);
      geometry.computeBoundingSphere();
      shown.isDrawn = from === to;
    }
  }

  snapshot(): () => void {
    const looks = new Map(this.#looks);
    return () => (this.#looks = new Map(looks));
  }

  clear(): void {
    this.#looks.clear();
    this.refresh();
  }

  #drop(id: RopeId | AnyBodyId): void {
    this.#shown.get(id)?.mesh.removeFromParent().geometry.dispose();
    this.#shown.delete(id);
  }

  /** Leaves one mesh for each look whose rope or cloth is still there. */
  #reconcile(): void {
    for (const [id, look] of this.#looks) {
      if (!this.#world.contains(id)) {
        this.#looks.delete(id);
        this.#drop(id);
      } else if (!this.#shown.has(id)) this.#shown.set(id, this.#create(id, look));
    }
  }

  #create(id: RopeId | AnyBodyId, { material, isRope }: FabricLook): Shown {
    const { geometry, read, isAsleep } = isRope ? tube(this.#world, id as RopeId) : sheet(this.#world, id as ClothId);
    const vertices = read();
    geometry.setAttribute("position", new BufferAttribute(vertices.positions.slice(), 3));
    geometry.setAttribute("normal", new BufferAttribute(vertices.normals.slice(), 3));
    const mesh = Object.assign(new Mesh(geometry, material), { castShadow: true, receiveShadow: true });
    this.#root.add(mesh);
    return { mesh, read, isAsleep, from: vertices, to: vertices, isDrawn: false };
  }
}

type Source = Pick<Shown, "read" | "isAsleep"> & { geometry: BufferGeometry };

function sheet(world: World, cloth: ClothId): Source {
  const { indices, uvs, colors } = world.clothMesh(cloth);
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
  if (uvs) geometry.setAttribute("uv", new BufferAttribute(uvs, 2));
  if (colors) geometry.setAttribute("color", new BufferAttribute(colors, 4));
  return { geometry, read: () => world.clothVertices(cloth), isAsleep: () => world.isAsleep(cloth) };
}

/** A ring at each end of each link. The texture goes once around it, and repeats along it at the same scale. */
function tube(world: World, rope: RopeId): Source {
  const { links, radius, length } = world.rope(rope);
  const [indices, uvs]: number[][] = [[], []];
  for (let ring = 0; ring < 2 * links.length; ring++) {
    for (let side = 0; side <= SIDES; side++) {
      const [own, next] = [ring, ring + 1].map((at) => at * (SIDES + 1) + side);
      if (ring % 2 === 0 && side < SIDES) indices.push(own, own + 1, next, own + 1, next + 1, next);
      uvs.push(side / SIDES, (Math.ceil(ring / 2) * length) / (links.length * 2 * Math.PI * radius));
    }
  }
  const geometry = new BufferGeometry().setIndex(indices);
  geometry.setAttribute("uv", new BufferAttribute(Float32Array.from(uvs), 2));
  const isAsleep = (): boolean => links.every((link) => !world.contains(link) || world.isAsleep(link));
  return { geometry, read: () => rings(world.ropeSegments(rope), radius, uvs.length / 2), isAsleep };
}

function rings(segments: Float32Array, radius: number, vertexCount: number): Vertices {
  const [positions, normals] = [new Float32Array(3 * vertexCount), new Float32Array(3 * vertexCount)];
  const ends = Array.from({ length: segments.length / 3 }, (_, at) => new Vector3().fromArray(segments, 3 * at));
  const [along, across, normal] = [new Vector3(), new Vector3(0.53, 0.6, 0.6), new Vector3()];
  ends.forEach((end, ring) => {
    // Two links that are joined share one ring, which lies square to both.
    const [start, finish] = [ring - (ring % 2), ring - (ring % 2) + 1];
    const before = ring === start && ends.at(ring - 1)?.equals(end) && ring > 0 ? ring - 2 : start;
    const after = ring === finish && ends.at(ring + 1)?.equals(end) ? ring + 2 : finish;
    along.subVectors(ends[after], ends[before]).normalize();
    across.projectOnPlane(along).normalize();
    for (let side = 0; side <= SIDES; side++) {
      const at = 3 * (ring * (SIDES + 1) + side);
      normal
        .copy(across)
        .applyAxisAngle(along, (2 * Math.PI * side) / SIDES)
        .toArray(normals, at);
      normal.multiplyScalar(radius).add(end).toArray(positions, at);
    }
  });
  return { positions, normals };
}
