import { BufferAttribute, BufferGeometry, type Material, Mesh, Vector3 } from "three";
import type { AnyBodyId, ClothId, RopeId, Vertices, World, WorldEvent } from "../index.js";
import { type Source, VertexLayer } from "./vertex-layer.js";

/** A rope is drawn as a tube with this many sides. */
const SIDES = 6;

/** What a rope or a cloth is drawn as. */
export interface FabricLook {
  readonly material: Material;
  readonly isRope: boolean;
}

/** Draws ropes and cloth. */
export class FabricLayer extends VertexLayer<RopeId | AnyBodyId, FabricLook> {
  /** A cloth may have been cut or restored, and have other triangles. */
  override refresh(): void {
    for (const id of this.looks.keys()) this.#renew(id);
    super.refresh();
  }

  protected follow(event: WorldEvent): void {
    if (event.type === "clothTorn") this.#renew(event.cloth);
  }

  protected create(id: RopeId | AnyBodyId, { material, isRope }: FabricLook): Source {
    const { geometry, read, isAsleep } = isRope ? tube(this.world, id as RopeId) : sheet(this.world, id as ClothId);
    const { positions, normals } = read();
    geometry.setAttribute("position", new BufferAttribute(positions.slice(), 3));
    geometry.setAttribute("normal", new BufferAttribute(normals.slice(), 3));
    const mesh = Object.assign(new Mesh(geometry, material), { castShadow: true, receiveShadow: true });
    return { mesh, read, isAsleep };
  }

  #renew(id: RopeId | AnyBodyId): void {
    const look = this.looks.get(id);
    if (look) this.looks.set(id, { ...look });
  }
}

type Shape = Omit<Source, "mesh"> & { geometry: BufferGeometry };

function sheet(world: World, cloth: ClothId): Shape {
  const { indices, uvs, colors } = world.clothMesh(cloth);
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(indices, 1));
  if (uvs) geometry.setAttribute("uv", new BufferAttribute(uvs, 2));
  if (colors) geometry.setAttribute("color", new BufferAttribute(colors, 4));
  return { geometry, read: () => world.clothVertices(cloth), isAsleep: () => world.isAsleep(cloth) };
}

/** A ring at each end of each link. The texture goes once around it, and repeats along it at the same scale. */
function tube(world: World, rope: RopeId): Shape {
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
