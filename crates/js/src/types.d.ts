/** Metres east and south. */
export type Point = readonly [x: number, z: number];
/** Metres east, up and south. The sea is at height 0. */
export type Vector = readonly [x: number, y: number, z: number];
/** A north-west and a south-east corner. */
export type Area = readonly [from: Point, to: Point];
export type Size = readonly [columns: number, rows: number];

/** What is thrown for a recipe with mistakes. The line and the column are those of the first. */
export interface RecipeError extends Error {
  name: "RecipeError";
  line: number;
  column: number;
}

/** One piece of a river, from its source down. */
export interface River {
  /** The id of the river, which its pieces share. It is the same in every query, anywhere. */
  id: bigint;
  /** y is the water's level. The discharge is in m³/s, and the mean speed in m/s. */
  points: { position: Vector; width: number; discharge: number; depth: number; speed: number }[];
  mouth: Mouth;
}

/** One square of the world, as plain data. What was not asked for is empty. */
export interface Chunk {
  /** "x,z,level". */
  id: string;
  level: number;
  /** The chunk's north-west corner. */
  origin: Point;
  spacing: number;
  /** The samples along a side. They run row by row from the north-west. */
  size: number;
  heights: Float32Array;
  /** Indices into `World.bands`. */
  bands: Uint16Array;
  /** The coarser level's surface, to morph from. */
  parentHeights: Float32Array;
  /** For each four bands and then each sample, their weights out of 255. */
  splats: Uint8Array;
  /** For each field that was asked for and then each sample, its value. */
  fields: Float32Array;
  /** For each cell, 1 if it is a hole. It is empty if none is. */
  holes: Uint8Array;
  /** x, y and z for each vertex, from the origin. */
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array;
  /** Red, green, blue and alpha for each vertex, in linear light. */
  colors: Float32Array;
  /** x, y, z and the handedness for each vertex, as in glTF. */
  tangents: Float32Array;
  /** The sample that each vertex stands on. */
  samples: Uint32Array;
  indices: Uint32Array;
  /** How many indices make up the surface. The rest are skirts. */
  surfaceIndices: number;
  /** The chunk's lakes and rivers. The sea is not in them. */
  waterPositions: Float32Array;
  waterIndices: Uint32Array;
  /** The x and z of the water's direction, for each of its vertices. */
  waterFlows: Float32Array;
  waterDepths: Float32Array;
  /** The water's mean speed in m/s, for each of its vertices. */
  waterSpeeds: Float32Array;
  /** Whether the chunk has sea that is not in its water, and so needs a plane at height 0. */
  needsSeaPlane: boolean;
  instances: Instance[];
}

/** A place that a streamer keeps chunks around: a camera, a player or a vehicle. */
export interface Focus {
  position: Vector;
  /** Everything within this many metres is covered, up to the streamer's view distance. */
  radius?: number;
  /** The finest level that this focus asks for, by default 0. */
  finest?: number;
}

/** Apply all changes before drawing, removals first, and there is never a hole or an overlap. */
export interface Changes {
  removed: string[];
  added: Chunk[];
}
