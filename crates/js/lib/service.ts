// A world in a worker, as the worker sees it.

import type { Query, Reply, Request, Source } from "./remote.js";
import type { Area, ChunkOptions, Focus, StreamOptions, Vector } from "./wasm.js";
import { Chunker, Edits, Streamer, World } from "./wasm.js";

type Cameras = Vector | readonly Focus[];
type Post = (reply: Reply, transfer: ArrayBuffer[]) => void;

/** How long the worker works before it looks for a newer camera, in milliseconds. */
const SPELL = 30;
/** The world ends this many metres from the origin. */
const REACH = 1e10;

export class Service {
  readonly #post: Post;
  #world = World.fromRon("World(height: [])");
  #streamer?: Streamer;
  #camera?: Cameras;
  #working?: Promise<void>;

  constructor(post: Post) {
    this.#post = post;
  }

  #replace(world: World): void {
    this.#world.free();
    this.#world = world;
  }

  open(source: Source): void {
    this.#replace(
      "preset" in source ? World.preset(source.preset) : World.fromRon(source.recipe, source.files),
    );
    if (source.seed !== undefined) this.#replace(this.#world.withSeed(source.seed));
    if (source.memoryMib !== undefined) this.#replace(this.#world.withMemory(source.memoryMib));
  }

  ask(name: Query, args: unknown[]): unknown {
    const member = this.#world[name];
    if (!(name in this.#world)) throw new TypeError(`a world has no \`${name}\``);
    return typeof member === "function" ? Reflect.apply(member, this.#world, args) : member;
  }

  setEdits(saved: Uint8Array): void {
    this.#replace(this.#world.withEdits(new Edits(saved)));
    this.#streamer?.setWorld(this.#world);
    if (this.#camera) this.follow(this.#camera);
  }

  stream(chunks?: ChunkOptions, options?: StreamOptions): void {
    if (this.#streamer) throw new Error("this worker streams already");
    this.#streamer = new Streamer(new Chunker(this.#world, chunks), { ...options, ownJobs: false });
  }

  keepReady(areas: readonly Area[]): void {
    if (!this.#streamer) throw new Error("call `stream` before `keepReady`");
    this.#streamer.keepReady(areas);
    this.follow(this.#camera ?? []);
  }

  follow(camera: Cameras): void {
    const streamer = this.#streamer;
    if (!streamer) throw new Error("call `stream` before `follow`");
    const places =
      typeof camera[0] === "number"
        ? [camera as Vector]
        : (camera as Focus[]).map((focus) => focus.position);
    for (const place of places) {
      if (place.length !== 3 || !place.every((part) => Math.abs(part) <= REACH)) {
        throw new TypeError(`the camera is outside the world, at [${place.join(", ")}]`);
      }
    }
    this.#camera = camera;
    this.#working ??= this.#work(streamer);
  }

  async settled(): Promise<void> {
    await this.#working;
  }

  #update(streamer: Streamer, camera: Cameras, milliseconds: number): void {
    const changes = streamer.update(camera, milliseconds);
    const arrays = changes.added.flatMap((chunk) =>
      Object.values(chunk).filter(ArrayBuffer.isView),
    );
    if (changes.added.length + changes.removed.length > 0) {
      this.#post(
        { changes },
        arrays.map((array) => array.buffer as ArrayBuffer),
      );
    }
  }

  async #work(streamer: Streamer): Promise<void> {
    try {
      do {
        await new Promise((resolve) => setTimeout(resolve));
        if (this.#camera) this.#update(streamer, this.#camera, SPELL);
      } while (!streamer.isSettled);
    } finally {
      this.#working = undefined;
    }
  }
}

/** Announces that the worker is ready, and returns the handler of requests. */
export function serve(post: Post): (request: Request) => Promise<void> {
  const service = new Service(post);
  post("ready", []);
  return async ({ ticket, method, args }) => {
    try {
      post({ ticket, value: await Reflect.apply(service[method], service, args) }, []);
    } catch (thrown) {
      const error = thrown as Error;
      post({ ticket, error: { ...error, name: error.name, message: error.message } }, []);
    }
  };
}
