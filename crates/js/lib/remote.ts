// A world in a worker, as the page sees it.

import type { Service } from "./service.js";
import type {
  Area,
  Changes,
  ChunkOptions,
  Edits,
  Focus,
  Hit,
  Instance,
  Point,
  River,
  Size,
  StreamOptions,
  Vector,
  World,
} from "./wasm.js";

/** A recipe's text with its files, or a preset's name. */
export type Source = (
  { recipe: string; files?: Record<string, Uint8Array> } | { preset: string }
) & {
  seed?: number | bigint | string;
  /** The budget for simulated tiles, as for `World.withMemory`. */
  memoryMib?: number;
};

/** A world's members whose results stay in WebAssembly's memory, or whose arguments do. */
type Local =
  "coarse" | "free" | "jobs" | "mergeEdits" | "startPath" | `with${string}` | typeof Symbol.dispose;
/** The methods and the properties of a world that a worker can be asked for. */
export type Query = Exclude<keyof World, Local>;
type Arguments<Name extends Query> = World[Name] extends (...args: infer All) => unknown ? All : [];
type Answer<Name extends Query> = World[Name] extends (...args: never[]) => infer Result
  ? Result
  : World[Name];

export type Request = { ticket: number; method: keyof Service; args: unknown[] };
export type Reply =
  "ready" | { changes: Changes } | { ticket: number; value?: unknown; error?: object };

export interface Link {
  post(request: Request): void;
  listen(receive: (reply: Reply) => void, fail: (error: Error) => void): void;
  close(): void;
}

type Pending = { resolve(value: unknown): void; reject(error: Error): void };

/** A world whose simulation runs in a worker, so that this thread never waits. */
export class RemoteWorld {
  readonly #link: Link;
  readonly #pending = new Map<number, Pending>();
  /** Settles when the worker has loaded. A failure here fails every call. */
  #ready: Promise<unknown>;
  #tickets = 0;
  #show: (changes: Changes) => void = () => undefined;

  protected constructor(link: Link, source: Source) {
    this.#link = link;
    this.#ready = new Promise((resolve, reject) => this.#pending.set(0, { resolve, reject }));
    link.listen(
      (reply) => this.#receive(reply),
      (error) => this.#end(error),
    );
    this.#ready = this.#call("open", source);
    // Each later call reports it.
    this.#ready.catch(() => undefined);
  }

  #receive(reply: Reply): void {
    if (reply !== "ready" && "changes" in reply) return this.#show(reply.changes);
    const { ticket, value, error } = reply === "ready" ? { ticket: 0 } : reply;
    if (error) this.#pending.get(ticket)?.reject(Object.assign(new Error(), error));
    else this.#pending.get(ticket)?.resolve(value);
    this.#pending.delete(ticket);
  }

  #end(error: Error): void {
    this.#ready = Promise.reject(error);
    this.#ready.catch(() => undefined);
    for (const pending of this.#pending.values()) pending.reject(error);
    this.#pending.clear();
  }

  async #call<Method extends keyof Service>(
    method: Method,
    ...args: Parameters<Service[Method]>
  ): Promise<Awaited<ReturnType<Service[Method]>>> {
    await this.#ready;
    const ticket = ++this.#tickets;
    const value = new Promise((resolve, reject) => this.#pending.set(ticket, { resolve, reject }));
    this.#link.post({ ticket, method, args });
    return (await value) as Awaited<ReturnType<Service[Method]>>;
  }

  /** Calls any query of the world, or reads any property, as in `ask("lakes", from, to)`. */
  async ask<Name extends Query>(name: Name, ...args: Arguments<Name>): Promise<Answer<Name>> {
    return (await this.#call("ask", name, args)) as Answer<Name>;
  }

  /** As `World.grid`. */
  grid(channel: string, origin: Point, spacing: number, size: Size): Promise<Float32Array> {
    return this.ask("grid", channel, origin, spacing, size);
  }

  /** As `World.points`. */
  points(channel: string, places: ArrayLike<number>): Promise<Float32Array> {
    return this.ask("points", channel, places);
  }

  /** As `World.raycast`. */
  raycast(origin: Vector, direction: Vector, maxDistance?: number): Promise<Hit | undefined> {
    return this.ask("raycast", origin, direction, maxDistance);
  }

  /** As `World.scatter`. */
  scatter(from: Point, to: Point): Promise<Instance[]> {
    return this.ask("scatter", from, to);
  }

  /** As `World.rivers`. */
  rivers(from: Point, to: Point): Promise<River[]> {
    return this.ask("rivers", from, to);
  }

  /** Applies these edits in place of any before. Only the chunks that differ are replaced. */
  setEdits(edits: Edits): Promise<void> {
    return this.#call("setEdits", edits.toBytes());
  }

  /** Starts to hand `show` the chunks around the camera that `follow` gives. Call it once. */
  stream(
    show: (changes: Changes) => void,
    chunks?: ChunkOptions,
    options?: StreamOptions,
  ): Promise<void> {
    this.#show = show;
    return this.#call("stream", chunks, options);
  }

  /** Moves the camera, or several foci. */
  follow(cameras: Vector | readonly Focus[]): Promise<void> {
    return this.#call("follow", cameras);
  }

  /** As `Streamer.keepReady`. */
  keepReady(areas: readonly Area[]): Promise<void> {
    return this.#call("keepReady", areas);
  }

  /** Resolves when `show` has had every chunk for the camera, as a loading screen asks. */
  settled(): Promise<void> {
    return this.#call("settled");
  }

  /** Ends the worker. */
  close(): void {
    this.#link.close();
    this.#end(new Error("this worker has been closed"));
  }
}
