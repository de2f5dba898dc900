/** A user's files, by their paths. */
export type Files = ReadonlyMap<string, File>;

export const pickedFiles = (list: Iterable<File>): Files => new Map(Array.from(list, (file) => [file.name, file]));

/** What was dropped, with all that is inside any folders. Call it in the event, after which the list is empty. */
export async function droppedFiles(transfer: DataTransfer): Promise<Files> {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry());
  if (!entries.some((entry) => entry?.isDirectory)) return pickedFiles(transfer.files);

  const files = new Map<string, File>();
  const visit = async (entry: FileSystemEntry | null): Promise<void> => {
    if (entry?.isFile) {
      files.set(
        entry.fullPath.slice(1),
        await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail)),
      );
    } else if (entry) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = (): Promise<FileSystemEntry[]> => new Promise((done, fail) => reader.readEntries(done, fail));
      for (let batch = await next(); batch.length > 0; batch = await next()) await Promise.all(batch.map(visit));
    }
  };
  await Promise.all(entries.map(visit));
  return files;
}
