/** What describes props, their pieces and what breaks them. */

import type { Breakable, Kind } from "./bake.js";
import type {
  Aabb,
  AnyBodyId,
  AttachmentId,
  BodyId,
  ClothId,
  Groups,
  Handles,
  Launched,
  PieceId,
  Placed,
  PropId,
  SoftBodyId,
  Transform,
  Vec3,
  Vec3Like,
} from "./values.js";

/** One placed copy of a baked model. */
export interface PropDef extends Launched {
  asset: Breakable;
  /** Stretches it along its own axes, and a negative factor mirrors it. The meshes of its pieces come scaled. */
  scale?: number | Vec3Like;
  /** Contacts cannot break it until it has settled or this time is up. Use 0 for one that is thrown. Default: 2. */
  armAfter?: number;
  /** Lets a tall prop stand free, where it would be anchored at its foot. */
  allowToppling?: boolean;
  /** Boxes in the asset's space. Whatever reaches into one is held fast. */
  anchors?: readonly Aabb<Vec3Like>[];
  /** Nothing harms it but `shatter`. */
  invulnerable?: boolean;
  groups?: Partial<Groups>;
  /** Any whole number of yours, from 0 to 2⁵³. Pieces, their bodies and events carry it. */
  userData?: number;
}

/** How props are bonded into a structure. */
export interface JoinDef {
  /** Faces this far apart still touch. Default: 0.01. */
  gap?: number;
  /** In Pa. Default: a quarter of the weaker material's, as for mortar. */
  strength?: number;
}

/** A whole prop, or a part of a broken one, as it is now. */
export interface Piece extends Transform {
  id: PieceId;
  /** Names it within its prop, in every world that has seen the same breaks. The whole prop is 0. */
  number: number;
  prop: PropId;
  /** A dynamic body (`free`), anchored (`held`), settled rubble that is static (`frozen`), or a particle (`debris`). */
  state: "free" | "held" | "frozen" | "debris";
  /** Debris has none. */
  body: BodyId | undefined;
  /** Pieces that have the same mesh have the same key, also across snapshots. No other mesh ever gets it. */
  meshKey: number;
  /** What its heaviest chunk is made of. */
  kind: Kind;
  mass: number;
  /** Its centre of mass, in the prop's own space. */
  center: Vec3;
  /** In the prop's own space. */
  bounds: Aabb;
  chunkCount: number;
  /** The furthest that one hit has dented or bent it. */
  dent: number;
  userData: number;
}

/** How damaged a prop is. */
export interface PropDamage {
  /** The share of its mass that is still in one piece. */
  intactShare: number;
  /** How many pieces it is in, debris included. */
  pieces: number;
  /** How often it has been broken, cracked, holed, dented or cut. */
  breaks: number;
  /** The furthest that one hit has dented or bent it. */
  dent: number;
}

/** A place that stays with its part of a prop: for a decal, a flame or a sound. Its transform is in world space. */
export interface Marker extends Transform {
  /** The piece that it is on now. */
  piece: PieceId;
  /** Where it is in the space of that piece's mesh. */
  local: Transform;
}

/** The numbers of one particle: centre (3), size, rotation (4), velocity (3), seconds left to live, and spin (3). */
export const DEBRIS_STRIDE = 15;

/** The pieces that are particles. Draw each as its piece's mesh, or as any chip of its size. */
export interface Debris {
  ids: Handles<PieceId>;
  /** {@link DEBRIS_STRIDE} numbers for each. */
  particles: Float32Array;
}

/** A hit at a point, which acts as a steel ball would. */
export interface Damage<V = Vec3Like> {
  point: V;
  direction: V;
  /** In joules. A pistol bullet has about 500, a rifle bullet 2,000 and a sledgehammer 300. */
  energy: number;
  /** For the same energy, a slower hit is heavier. Default: 350. */
  speed?: number;
  /** Default: 0.005. */
  radius?: number;
  /** Whether hits on the same chunk add up. Default: yes. */
  accumulates?: boolean;
}

export interface DamageReport {
  /** Whether the piece was holed, cracked, dented or broken. */
  gave: boolean;
  /** If it went through: the same hit from just behind the wall, with the energy that it has left. */
  onward: Required<Damage<Vec3>> | undefined;
}

/** A clean cut through any material, in world space. */
export type Blade = {
  /** The width of the slot that a sweep leaves. Default: 0.002. */
  kerf?: number;
  /** How fast the two sides part, or a plug leaves. Default: 0, and 4 for an opening. */
  speed?: number;
  groups?: Partial<Groups>;
} & (
  | { type: "plane"; point: Vec3Like; normal: Vec3Like }
  /** Where a straight edge has passed, from one position of its ends to another. What it does not sever is notched. */
  | { type: "sweep"; from: readonly [Vec3Like, Vec3Like]; to: readonly [Vec3Like, Vec3Like] }
  /** Around a flat polygon, as far as `depth` on both sides. The plug leaves along `depth`. */
  | { type: "opening"; outline: readonly Vec3Like[]; depth: Vec3Like }
);

/** An explosion that pushes on exposed area, so that light things fly and heavy ones barely move. */
export interface Charge {
  center: Vec3Like;
  /** In kg of TNT. A grenade is 0.2, a rocket 1 and a satchel charge 10. */
  tnt: number;
  groups?: Partial<Groups>;
}

/** A change of velocity that is the same for any mass, and fades to nothing at the radius. */
export interface Blast {
  center: Vec3Like;
  radius: number;
  /** At the centre. */
  speed: number;
  groups?: Partial<Groups>;
}

/** What a field does. Forces are in N, and a `strain` is a stress on every bond in Pa. */
export type Effect =
  | { type: "force"; force: Vec3Like }
  | { type: "radialForce"; force: number }
  | { type: "velocity"; velocity: Vec3Like }
  | { type: "strain"; stress: number }
  | { type: "activate" | "anchor" | "sleep" | "remove" };

/** Effects over a ball or a box, for one step. */
export type Field = Placed &
  ({ radius: number } | { halfExtents: Vec3Like }) & {
    effects: readonly Effect[];
    /** Default: none. */
    falloff?: "none" | "linear" | "smooth";
    groups?: Partial<Groups>;
  };

/** A piece came apart, cracked or was dented: the moment for sound and dust. */
export interface Break {
  type: "broke";
  prop: PropId;
  /** Its handle is stale if it came apart. */
  piece: PieceId;
  point: Vec3;
  kind: Kind;
  /** The longest side of the piece. */
  size: number;
  energy: number;
  /** What it became. Empty if it is still in one piece. */
  pieces: PieceId[];
  userData: number;
  cause: "impact" | "overload" | "damage" | "explosion" | "cut" | "field" | "shatter" | "unknown";
  /** The body that struck it or bore on it most, which may be the ground. */
  instigator: AnyBodyId | undefined;
  /** The way in which it was struck, pressed, blown or cut. Zero if there is none. */
  direction: Vec3;
}

/** Something that happened to a prop or a deformable. */
export type WorldEvent =
  /** A piece is new, has a new mesh, became debris, or is gone. One can come and go within a step: see `contains`. */
  | { type: "pieceAdded" | "pieceReshaped" | "pieceRetired" | "pieceRemoved"; piece: PieceId }
  | Break
  /** Its last piece fell out of the world. */
  | { type: "propLost"; prop: PropId }
  /** It tore or was cut, and has a new mesh. */
  | { type: "clothTorn"; cloth: ClothId }
  /** A deformable tore. It is now its heaviest part, and has a new surface. */
  | { type: "softCracked"; soft: SoftBodyId }
  /** `soft` broke off `parent`. */
  | { type: "softSplit"; parent: SoftBodyId; soft: SoftBodyId }
  /** A deformable went non-finite or out of range, and was taken out. */
  | { type: "softRanAway"; soft: SoftBodyId; userData: number }
  /** A small fragment of a deformable changed to or from a rigid body, which is drawn with the same calls. */
  | { type: "softBecameRubble" | "rubbleBecameSoft"; soft: SoftBodyId; body: BodyId }
  | { type: "softRubbleRemoved"; body: BodyId }
  | { type: "attachmentBroke"; attachment: AttachmentId };

/** What happened to one piece, for a server to send to its clients. */
export interface BreakCommand {
  prop: PropId;
  bytes: Uint8Array;
}
