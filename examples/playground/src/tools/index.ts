import { blast } from "./blast.ts";
import { grab } from "./grab.ts";
import { shoot } from "./shoot.ts";
import { slice } from "./slice.ts";
import { toss } from "./throw.ts";
import type { Tool } from "./tool.ts";

/** To add a tool, write its file, give it an icon and list it here. */
export const TOOLS: readonly Tool[] = [toss, shoot, blast, slice, grab];
