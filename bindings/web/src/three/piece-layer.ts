import { Color, Matrix4, type Object3D, Vector3 } from "three";
import {
  type Breakable,
  DEBRIS_STRIDE,
  type Mesh,
  type Piece,
  type PieceId,
  type PropId,
  type World,
  type WorldEvent,
} from "../index.js";
import type { Layer } from "./layer.js";
import { type Drawn, MeshPool } from "./mesh-pool.js";
import type { BreakableModel } from "./model.js";
import { splitBySurface, type Surface } from "./surface.js";
import { type Track, trackAt, Tracks } from "./tracks.js";

/** Shorter debris is drawn as a chip, in metres. What is longer keeps its own mesh. */
const CHIP_SIZE = 0.03;
/** Debris shrinks away over the end of its life, in seconds. */
const FADE_TIME = 0.6;
/** Where a particle's seconds left to live are among its numbers. */
const LIFE = 11;

/** What a prop is drawn as. */
export interface Look {
  readonly model: BreakableModel;
  readonly asset: Breakable;
}

interface Shown extends Track {
  readonly prop: PropId;
  /** Names what is drawn. */
  readonly key: string;
  readonly drawn: Drawn;
  readonly isDebris: boolean;
  /** A chip is stretched to the sides of its piece. */
  readonly chipSize: Vector3 | undefined;
  fade: number;
  tint: Color | undefined;
}

const [matrix, scale, offset] = [new Matrix4(), new Vector3(), new Vector3()];

/** Draws the pieces of props. */
export class PieceLayer implements Layer {
  readonly #world: World;
  readonly #pool: MeshPool;
  readonly #shown = new Tracks<PieceId, Shown>();
  #looks = new Map<PropId, Look>();
  /** The pieces that flex, and so cannot share their vertices. */
  #bent = new Set<PieceId>();
  #bends = 0;
  #debrisCount = 0;

  constructor(world: World, parent: Object3D) {
    this.#world = world;
    this.#pool = new MeshPool(parent);
  }

  add(prop: PropId, look: Look): void {
    const pieces = this.#world.pieces(prop);
    this.#looks.set(prop, look);
    for (const piece of pieces) this.#show(piece);
  }

  tint(piece: PieceId, color: Color): void {
    const shown = this.#shown.get(piece);
    if (shown) shown.drawn.tint((shown.tint ??= new Color()).copy(color));
  }

  afterStep(events: readonly WorldEvent[]): void {
    this.#shown.beginStep();
    const changed = new Set<PieceId>();
    const parents = new Map<PieceId, Shown | undefined>();
    for (const event of events) {
      if (event.type === "broke") {
        const parent = this.#shown.get(event.piece) ?? parents.get(event.piece);
        for (const part of event.pieces) parents.set(part, parent);
      } else if ("piece" in event) {
        changed.add(event.piece);
        if (event.type === "pieceReshaped") this.#bent.delete(event.piece);
      }
    }
    for (const piece of this.#world.flexedPieces()) {
      this.#bent.add(piece);
      changed.add(piece);
    }
    for (const piece of changed) {
      if (this.#world.contains(piece)) this.#show(this.#world.piece(piece), parents.get(piece));
      else this.#hide(piece);
    }
    this.#shown.moveTo(this.#world.movedPiecePoses());
    this.#fadeDebris();
  }

  refresh(): void {
    const pieces = this.#world.pieces();
    for (const piece of pieces) this.#show(piece);
    const live = new Set(pieces.filter((piece) => this.#looks.has(piece.prop)).map((piece) => piece.id));
    for (const piece of this.#shown.keys()) if (!live.has(piece)) this.#hide(piece);
    this.#shown.beginStep();
    this.#fadeDebris();
  }

  draw(alpha: number): void {
    this.#shown.draw(alpha, ({ drawn, center, chipSize, fade }, position, rotation) => {
      // A piece shrinks towards its centre, and a chip is modelled around that.
      position.add(
        offset
          .copy(center)
          .multiplyScalar(chipSize ? 1 : 1 - fade)
          .applyQuaternion(rotation),
      );
      drawn.place(
        matrix.compose(
          position,
          rotation,
          chipSize ? scale.copy(chipSize).multiplyScalar(fade) : scale.setScalar(fade),
        ),
      );
    });
    this.#pool.trim();
  }

  snapshot(): () => void {
    const [looks, bent] = [new Map(this.#looks), new Set(this.#bent)];
    return () => ([this.#looks, this.#bent] = [new Map(looks), new Set(bent)]);
  }

  clear(): void {
    this.#looks.clear();
    this.#bent.clear();
    for (const piece of this.#shown.keys()) this.#release(piece);
    this.#pool.trim();
  }

  /** Brings a piece up to date. A new one sets out from where its parent was, so that a break has no jump in it. */
  #show(piece: Piece, parent?: Shown): void {
    const look = this.#looks.get(piece.prop);
    if (!look) return;
    const { min, max } = piece.bounds;
    const size = new Vector3(...max).sub(offset.set(...min));
    const isDebris = piece.state === "debris";
    const isChip = isDebris && Math.max(...size) < CHIP_SIZE;
    const isBent = this.#bent.has(piece.id);
    const key = [look.model.id, piece.meshKey, isChip, isBent ? ++this.#bends : 0].join();

    const old = this.#shown.get(piece.id);
    const drawn = old?.key === key ? old.drawn : this.#upload(piece, look, key, isChip);
    if (drawn !== old?.drawn) old?.drawn.release();
    const track = trackAt(piece.position, piece.rotation, piece.center);
    const before = old ?? parent;
    if (before) track.from.set(before.from);
    const tint = before?.tint?.clone();
    if (tint) drawn.tint(tint);
    this.#debrisCount += Number(isDebris) - Number(old?.isDebris ?? false);
    this.#shown.set(piece.id, {
      ...track,
      prop: piece.prop,
      key,
      drawn,
      isDebris,
      chipSize: isChip ? size : undefined,
      fade: 1,
      tint,
    });
  }

  #upload(piece: Piece, { model, asset }: Look, key: string, isChip: boolean): Drawn {
    const surfaceOf = (slot: number): Surface => model.surfaceOf(asset, slot, piece.kind);
    if (isChip)
      return this.#pool.addChip(surfaceOf(asset.interiorSlot), crackColor(this.#world.pieceMesh(piece.id), asset));
    return this.#pool.addMesh(key, () => {
      const bend = this.#bent.has(piece.id) ? this.#world.flexedMesh(piece.id) : undefined;
      return splitBySurface({ ...this.#world.pieceMesh(piece.id), ...bend }, surfaceOf);
    });
  }

  #hide(piece: PieceId): void {
    const prop = this.#shown.get(piece)?.prop;
    if (prop && !this.#world.contains(prop)) this.#looks.delete(prop);
    this.#bent.delete(piece);
    this.#release(piece);
  }

  #release(piece: PieceId): void {
    const shown = this.#shown.get(piece);
    shown?.drawn.release();
    if (shown?.isDebris) this.#debrisCount--;
    this.#shown.delete(piece);
  }

  #fadeDebris(): void {
    if (this.#debrisCount === 0) return;
    const { ids, particles } = this.#world.debris();
    for (let particle = 0; particle < ids.length; particle++) {
      const fade = particles[DEBRIS_STRIDE * particle + LIFE] / FADE_TIME;
      const shown = fade < 1 ? this.#shown.get(ids[particle]) : undefined;
      if (!shown) continue;
      shown.fade = Math.max(fade, 0.01);
      this.#shown.touch(shown);
    }
  }
}

/** The colour of one of a mesh's crack faces. */
function crackColor({ slots, indices, colors }: Mesh, asset: Breakable): Color {
  const triangle = Math.max(slots?.indexOf(asset.interiorSlot) ?? 0, 0);
  return colors ? new Color().fromArray(colors, 4 * indices[3 * triangle]) : new Color();
}
