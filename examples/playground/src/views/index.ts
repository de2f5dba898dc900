import { colliders } from "./colliders.ts";
import { sleep } from "./sleep.ts";
import { stress } from "./stress.ts";
import type { View } from "./view.ts";

export const VIEWS: readonly View[] = [{ id: "plain", title: "Plain", legend: [] }, stress, colliders, sleep];
