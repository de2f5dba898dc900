import type { Kind } from "kke";
import { type Model, type ModelMaterial, readModel } from "kke/model";
import {
  BackSide,
  Box3,
  BufferAttribute,
  BufferGeometry,
  Color,
  DataTexture,
  DoubleSide,
  FrontSide,
  Group,
  LinearFilter,
  LinearMipmapLinearFilter,
  type Material,
  type Mesh,
  MeshStandardMaterial,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
  Vector3,
} from "three";
import { TGALoader } from "three/addons/loaders/TGALoader.js";
import { glassTable } from "../content/furniture.ts";
import { solid } from "../content/shapes.ts";
import type { Files } from "./files.ts";

const MOST_BYTES = 256 * 2 ** 20;
const MOST_TRIANGLES = 500_000;
/** A model with more parts than this is listed by its materials. */
const MOST_PARTS = 40;
/** A longest side outside these, in metres, was probably not modelled in metres. */
const [LEAST_SIZE, MOST_SIZE] = [0.1, 20];

/** Triangles that the user can give a kind. Each part has a material of its own, by which the bake tells them apart. */
export interface Part {
  readonly title: string;
  readonly material: Material;
}

/** A model to try out. */
export interface Specimen {
  readonly name: string;
  readonly object: Group;
  readonly parts: readonly Part[];
  readonly warnings: readonly string[];
  /** Frees its textures and materials. */
  dispose(): void;
}

/** What the user has chosen for it. */
export interface Recipe {
  /** The longest side, in metres. */
  readonly size: number;
  readonly kinds: ReadonlyMap<Material, Kind>;
}

export function sample(): Specimen {
  const object = glassTable();
  const materials = new Set(object.children.map((part) => (part as Mesh).material as Material));
  const parts = Array.from(materials, (material) => ({ title: material.name, material }));
  return { name: object.name, object, parts, warnings: [], dispose: () => {} };
}

/** Reads the model among some files. It throws, with the cause, if there is none that can be used. */
export async function readSpecimen(files: Files): Promise<Specimen> {
  const paths = [...files.keys()].filter((path) => /\.(glb|gltf|obj)$/i.test(path)).sort();
  if (paths.length === 0) throw new Error("only glTF, GLB and OBJ files can be read");
  if ([...files.values()].reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error(`the files are larger than ${MOST_BYTES / 2 ** 20} MB`);
  }
  const contents = await Promise.all(
    Array.from(files, async ([path, file]) => [path, await file.arrayBuffer()] as const),
  );
  const model = await readModel(paths[0], new Map(contents).get(paths[0])!, { files: Object.fromEntries(contents) });
  if (model.mesh.indices.length > 3 * MOST_TRIANGLES) {
    throw new Error(`it has more than ${MOST_TRIANGLES.toLocaleString("en")} triangles`);
  }

  const warnings = [
    ...(paths.length > 1 ? [`Of ${paths.length} models, only ${paths[0]} was opened.`] : []),
    ...model.warnings,
  ];
  const textures = await Promise.all(
    model.images.map((image) =>
      decode(image).catch(() => void warnings.push(`The texture ${image.name} cannot be read.`)),
    ),
  );
  const { object, parts } = assemble(model, textures);
  const dispose = (): void => [...textures, ...parts.map((part) => part.material)].forEach((each) => each?.dispose());
  return { name: model.name, object, parts, warnings, dispose };
}

/** A specimen as it was modelled, or at one metre if that size is unlikely. */
export function firstRecipe({ object }: Specimen): Recipe {
  const size = longestSide(new Box3().setFromObject(object, true));
  return { size: size >= LEAST_SIZE && size <= MOST_SIZE ? size : 1, kinds: new Map() };
}

/** A copy of a specimen that has this longest side, and stands on the origin. */
export function standUp({ name, object }: Specimen, size: number): Group {
  const bounds = new Box3().setFromObject(object, true);
  const [copy, scale] = [object.clone(), size / (longestSide(bounds) || 1)];
  copy.scale.setScalar(scale);
  bounds.getCenter(copy.position).setY(bounds.min.y).multiplyScalar(-scale);
  return Object.assign(new Group().add(copy), { name });
}

const longestSide = (bounds: Box3): number => Math.max(...bounds.getSize(new Vector3()));

function assemble(model: Model, textures: readonly (Texture | undefined)[]): { object: Group; parts: Part[] } {
  const { positions, normals, uvs, colors, indices } = model.mesh;
  const isCrowded = new Set(model.parts.map((part) => `${part.material} ${part.name}`)).size > MOST_PARTS;
  const [object, parts] = [new Group(), new Map<string, Part>()];
  // Parts are often named after the model, which says nothing in a list of them.
  const shortened = (name: string): string =>
    name.startsWith(`${model.name}_`) ? name.slice(model.name.length + 1) : name;
  for (const { name, material: index, vertices, triangles } of model.parts) {
    const [source, label] = [model.materials[index], isCrowded ? "" : name];
    const key = `${index} ${label}`;
    const title =
      [...new Set([label, source.name].map(shortened))].filter(Boolean).join(" · ") || `Part ${parts.size + 1}`;
    const part = parts.get(key) ?? { title, material: materialOf(source, textures, colors !== undefined) };
    parts.set(key, part);

    const own = indices.slice(3 * triangles[0], 3 * triangles[1]).map((vertex) => vertex - vertices[0]);
    const geometry = new BufferGeometry().setIndex(new BufferAttribute(own, 1));
    for (const [attribute, values, size] of [
      ["position", positions, 3],
      ["normal", normals, 3],
      ["uv", uvs, 2],
      ["color", colors, 4],
    ] as const) {
      if (values)
        geometry.setAttribute(
          attribute,
          new BufferAttribute(values.subarray(size * vertices[0], size * vertices[1]), size),
        );
    }
    object.add(Object.assign(solid(geometry, part.material), { name, castShadow: !part.material.transparent }));
  }
  return { object, parts: [...parts.values()] };
}

function materialOf(
  source: ModelMaterial,
  textures: readonly (Texture | undefined)[],
  vertexColors: boolean,
): Material {
  const { name, color, texture, roughness, metalness } = source;
  const transparent = color[3] < 1;
  return new MeshStandardMaterial({
    name,
    color: new Color().fromArray(color),
    map: (texture !== undefined && textures[texture]) || null,
    roughness,
    // Only the colour map is read. Beside one, the factor usually belongs to a metalness map that is not.
    metalness: texture === undefined ? metalness : 0,
    vertexColors,
    transparent,
    opacity: color[3],
    depthWrite: !transparent,
    side: transparent ? FrontSide : DoubleSide,
    shadowSide: BackSide,
  });
}

async function decode({ name, bytes }: Model["images"][number]): Promise<Texture> {
  const fromTga = (): Texture => {
    const { data, width, height } = new TGALoader().parse(bytes.slice().buffer);
    return new DataTexture(data, width, height);
  };
  const texture = /\.tga$/i.test(name)
    ? fromTga()
    : new Texture(await createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none" }));
  return Object.assign(texture, {
    flipY: false,
    colorSpace: SRGBColorSpace,
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
  });
}
