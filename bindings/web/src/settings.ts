import type { Vec3Like } from "./values.js";

/** How rigid bodies are simulated. The defaults suit things of 1 cm to 10 m, at 60 steps a second. */
export interface RigidSettings {
  /** More make stacks and joints stiffer. Default: 4. */
  substeps: number;
  /** How stiff contacts are. Default: 40. */
  contactHertz: number;
  /** How fast bodies that overlap may be pushed apart. Default: 2. */
  maxPushSpeed: number;
  /** Slower impacts do not bounce. Default: 1. */
  bounceSpeed: number;
  /** Slower impacts give no hit event. Default: 1. */
  hitSpeed: number;
  /** An inactive body that is hit this fast becomes dynamic. Default: 1. */
  activationSpeed: number;
  /** Whether bodies fall asleep. Default: yes. */
  sleep: boolean;
  /** A body is still while it is slower. Default: 0.05. */
  sleepSpeed: number;
  /** Bodies that touch fall asleep once all have been still for this long. Default: 0.5. */
  sleepTime: number;
  /** Default: 1,000. */
  maxSpeed: number;
  /** How fast a body that rocks slowly to and fro loses its speed while sleep is on. Default: 6. */
  rockingDamping: number;
}

/** How deformables are simulated. */
export interface SoftSettings {
  /** Default: yes. */
  sleep: boolean;
  /** Further cracks wait for the next step. Default: 8. */
  cracksPerStep: number;
}

/** How deformables and rigid bodies meet. */
export interface CouplingSettings {
  /** When off, deformables pass through every rigid body. Default: on. */
  enabled: boolean;
  /** Scales what rigid bodies receive. Only 1, the default, keeps momentum. */
  pushScale: number;
  /** With more awake, props do not flex. Default: 64. */
  awakeDeformables: number;
  /** Fragments of deformables that may become rubble in one step. Default: 6. */
  handoversPerStep: number;
}

/** A budget may delay or coarsen the detail of a break. It never changes whether a prop gives. Each may be infinite. */
export interface Budgets {
  /** Pieces that may break in full detail in one step. Default: 8. */
  breaksPerStep: number;
  /** Broken pieces that are dynamic bodies. Default: 800. */
  rubble: number;
  /** Settled pieces that are kept as static bodies after that. Default: 20,000. */
  frozen: number;
  /** Particles. Default: 4,000. */
  debris: number;
  /** A shorter piece is debris from the start. Default: 0.015. */
  debrisSize: number;
  /** Default: 10. */
  debrisLifetime: number;
  /** Where the player is. Distant pieces are retired first. */
  viewer?: Vec3Like;
}

export interface WorldSettings {
  /** Default: 9.81 m/s² down Y. */
  gravity?: Vec3Like;
  rigid?: Partial<RigidSettings>;
  soft?: Partial<SoftSettings>;
  coupling?: Partial<CouplingSettings>;
  budgets?: Partial<Budgets>;
}

/** What a world holds, and what its last step ran into. */
export interface Stats {
  /** Rigid bodies and deformables. */
  bodies: number;
  awakeBodies: number;
  /** Pairs that touch. */
  contacts: number;
  /** Pieces of props, with those that are debris. */
  pieces: number;
  debris: number;
  /** Each limit or budget that held the last step back, named after its setting. */
  limitsReached: string[];
}
