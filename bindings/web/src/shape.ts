import { Asset } from "./asset.js";
import { call } from "./engine.js";
import type { Aabb, MassProperties, Mesh, MeshData, Placed, Vec3Like } from "./values.js";

/** What a body collides as, around its own origin. Any number of bodies may share one. */
export class Shape extends Asset {
  /** In its own frame. */
  readonly bounds: Aabb;

  private constructor(source: object) {
    super("shape", source);
    this.bounds = call("shape_bounds", this);
  }

  static sphere(radius: number): Shape {
    return new Shape({ type: "sphere", radius });
  }

  /** A box, from half of each side. */
  static cuboid(halfExtents: Vec3Like): Shape {
    return new Shape({ type: "cuboid", halfExtents });
  }

  /** A capsule along Y, from half the length of its straight part. */
  static capsule(halfHeight: number, radius: number): Shape {
    return new Shape({ type: "capsule", halfHeight, radius });
  }

  /** A cylinder along Y. */
  static cylinder(halfHeight: number, radius: number): Shape {
    return new Shape({ type: "cylinder", halfHeight, radius });
  }

  /** The convex hull of points, given as three numbers each. */
  static hull(points: ArrayLike<number>): Shape {
    return new Shape({ type: "hull", points });
  }

  /** Convex shapes held together. */
  static compound(parts: readonly (Placed & { shape: Shape })[]): Shape {
    return new Shape({ type: "compound", parts });
  }

  /** Endless flat ground through the origin. Not for dynamic bodies. */
  static halfSpace(up: Vec3Like = [0, 1, 0]): Shape {
    return new Shape({ type: "halfSpace", up });
  }

  /** A level's triangles, which collide on both sides. Not for dynamic bodies. */
  static mesh(mesh: Pick<MeshData, "positions" | "indices">): Shape {
    return new Shape({ type: "mesh", mesh });
  }

  /**
   * Terrain with its middle at the origin. Not for dynamic bodies.
   *
   * @param heights Rows of `columns` samples. A row runs along X.
   * @param spacing Between samples, along X and along Z.
   */
  static heightField(heights: ArrayLike<number>, columns: number, spacing: readonly [number, number]): Shape {
    return new Shape({ type: "heightField", heights, columns, spacing });
  }

  /** Its mass when filled at `density` kg/m³. */
  massProperties(density: number): MassProperties {
    return call("shape_mass_properties", this, density);
  }
}

/** A flat-shaded box around the origin, with each face mapped to the whole texture. */
export function cuboidMesh(halfExtents: Vec3Like): Mesh {
  return call("cuboid_mesh", halfExtents);
}
