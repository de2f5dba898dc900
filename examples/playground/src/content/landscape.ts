import {
  Color,
  ConeGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  RingGeometry,
} from "three";
import { paving } from "./materials.ts";
import { hash } from "./textures.ts";

/** The sides of the paved square and of its texture, in metres. */
const [SQUARE, TILE] = [64, 8];
const TREES = 260;

/** What lies around every scene. It is only for show. */
export function landscape(): Group {
  const material = paving();
  material.map!.repeat.setScalar(SQUARE / TILE);
  material.map!.anisotropy = 4;
  const square = Object.assign(new Mesh(new PlaneGeometry(SQUARE, SQUARE, 8, 8), material), { receiveShadow: true });
  const meadow = new Mesh(
    new RingGeometry(SQUARE / Math.SQRT2, 500, 4, 6, Math.PI / 4),
    new MeshLambertMaterial({ color: 0x7d8f52 }),
  );

  const firs = new InstancedMesh(
    new ConeGeometry(0.24, 1, 7, 1, true).translate(0, 0.5, 0),
    new MeshLambertMaterial(),
    TREES,
  );
  for (let tree = 0; tree < TREES; tree++) {
    const [angle, distance, height] = [2 * Math.PI * hash(tree, 0), 62 + 60 * hash(tree, 1), 4 + 6 * hash(tree, 2)];
    firs.setMatrixAt(
      tree,
      new Matrix4()
        .makeScale(height, height, height)
        .setPosition(distance * Math.cos(angle), 0, distance * Math.sin(angle)),
    );
    firs.setColorAt(tree, new Color(0x35583c).lerp(new Color(0x5c7a44), hash(tree, 3)));
  }
  return new Group().add(square.rotateX(-Math.PI / 2), meadow.rotateX(-Math.PI / 2), firs);
}
