// Where a model's files come from. A file's name is a relative path, as the library's `Files` has it.

import type { Contents, Source } from "./types.js";

export interface Folder {
  /** Without them, they are chosen among the `listing`. */
  mains?: string[];
  listing?: string[];
  /** More folders that a file may refer into. */
  allowed: string[];
  /** Gives nothing for a file that is not there. */
  open(name: string, signal: AbortSignal): Promise<Response | undefined>;
}

function nameOf(url: URL): string {
  const decoded = (part: string): string => {
    try {
      return decodeURIComponent(part);
    } catch {
      return part;
    }
  };
  return url.pathname.split("/").filter(Boolean).map(decoded).join("/");
}

function atUrl(url: URL, allow: string): Folder {
  const hasFolder = url.protocol === "http:" || url.protocol === "https:";
  const main = hasFolder ? nameOf(url) : url.hash.slice(1) || "model";
  const others = (allow.match(/\S+/g) ?? []).map((folder) => new URL(folder, url));
  const foreign = others.find((folder) => folder.origin !== url.origin);
  if (foreign) throw new Error(`allow: ${foreign} is not on the model's own server`);
  const allowed = others.map(nameOf);
  const folders = [main.slice(0, Math.max(main.lastIndexOf("/"), 0)), ...allowed];
  const isWithin = (name: string): boolean => folders.some((folder) => !folder || name.startsWith(`${folder}/`));
  return {
    mains: [main],
    allowed,
    async open(name, signal) {
      if (name !== main && !(hasFolder && isWithin(name))) return undefined;
      const address = name === main ? url : `${url.origin}/${name.split("/").map(encodeURIComponent).join("/")}`;
      const response = await fetch(address, { signal }).catch((cause: unknown) => {
        throw new Error(`${name}: it cannot be fetched, for want of a network or of the server's leave (CORS)`, {
          cause,
        });
      });
      if (response.ok) return response;
      // Stores of objects answer 403 for what they lack.
      if (name !== main && [403, 404, 410].includes(response.status)) return undefined;
      throw new Error(`${name}: the server answered ${response.status}`);
    },
  };
}

function inHand(files: Map<string, Blob | BufferSource>): Folder {
  const open = async (name: string): Promise<Response | undefined> => {
    const file = files.get(name);
    const size = file instanceof Blob ? file.size : file?.byteLength;
    return file && new Response(file, { headers: { "Content-Length": String(size) } });
  };
  return { listing: [...files.keys()], allowed: [""], open };
}

async function walk(entry: FileSystemEntry, files: Map<string, Blob>): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    files.set(entry.fullPath.slice(1), file);
  } else if (!entry.name.startsWith(".")) {
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> =>
      new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await next(); some.length > 0; some = await next()) {
      await Promise.all(some.map((inner) => walk(inner, files)));
    }
  }
}

/** A drop can be read only during its event, so this takes what it needs before it first waits. */
export async function folderOf(source: Source, allow: string): Promise<Folder> {
  if (typeof source === "string" || source instanceof URL) return atUrl(new URL(source, document.baseURI), allow);
  if (source instanceof File) return { ...inHand(new Map([[source.name, source]])), mains: [source.name] };
  if (source instanceof DataTransfer) {
    const entries = Array.from(source.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (entries.length === 0) return folderOf([...source.files], allow);
    const files = new Map<string, Blob>();
    await Promise.all(entries.map((entry) => walk(entry, files)));
    return inHand(files);
  }
  if (Symbol.iterator in source) {
    return inHand(new Map(Array.from(source, (file) => [file.webkitRelativePath || file.name, file])));
  }
  return inHand(new Map(Object.entries(source as Contents)));
}
