/** The script of worker.ts with all that it imports, which the build writes. */
export const workerSource: string;
