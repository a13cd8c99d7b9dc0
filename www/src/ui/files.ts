// The user's files, as one flat list. Those from a folder have their paths as their names, and hidden ones are left out.

const isHidden = (path: string) => path.includes("/.");

export function chosenFiles(input: HTMLInputElement): File[] {
  const files = [...(input.files ?? [])].filter((file) => !isHidden(file.webkitRelativePath));
  return files.map((file) => new File([file], file.webkitRelativePath || file.name));
}

/** Call this during the event, after which the browser empties the transfer. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesAt(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

async function filesAt(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    // A hundred at a time.
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    const shown = entries.filter(({ name }) => !isHidden(`/${name}`));
    for (const within of await Promise.all(shown.map(filesAt))) files.push(...within);
  }
}
