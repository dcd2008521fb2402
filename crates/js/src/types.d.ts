/** Metres east and south. */
export type Point = readonly [x: number, z: number];
/** Metres east, up and south. The sea is at height 0. */
export type Vector = readonly [x: number, y: number, z: number];
export type Size = readonly [columns: number, rows: number];

/** What is thrown for a recipe with mistakes. The line and the column are those of the first. */
export interface RecipeError extends Error {
  name: "RecipeError";
  line: number;
  column: number;
}

export interface Hit {
  distance: number;
  position: Vector;
  normal: Vector;
}

/** One tree, rock or other thing of the recipe's `scatter`. */
export interface Instance {
  /** An id that is the same in every query and on every machine. */
  id: bigint;
  /** An index into `World.kinds`. */
  kind: number;
  /** The position of the instance's foot in the world. */
  position: Vector;
  scale: number;
  /** Rotation in degrees about the y axis. */
  rotation: number;
  variant: number;
}

/** One piece of a river, from its source down. */
export interface River {
  /** The id of the river, which its pieces share. It is the same in every query, anywhere. */
  id: bigint;
  /** y is the water's level. The discharge is in m³/s, and the mean speed in m/s. */
  points: { position: Vector; width: number; discharge: number; depth: number; speed: number }[];
  mouth: "sea" | "lake" | "river" | "border" | "beyond";
}

export interface ChunkOptions {
  /** The cells along a side: an even number, by default 64. */
  cells?: number;
  /** The metres between samples at level 0, by default 1. Each level doubles them. */
  spacing?: number;
  /** These four are on by default. Skirts close the gaps between levels. */
  mesh?: boolean;
  normals?: boolean;
  colors?: boolean;
  skirts?: boolean;
  bands?: boolean;
  water?: boolean;
  parentHeights?: boolean;
  /** Reads far levels from a quick approximation of the world. */
  coarse?: boolean;
  /** Leaves samples out of the mesh while it stays within this many metres of each. */
  maxError?: number;
  /** This many of the finest levels have their instances. */
  scatterLevels?: number;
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
  /** x, y and z for each vertex, from the origin. */
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array;
  /** Red, green, blue and alpha for each vertex, in linear light. */
  colors: Float32Array;
  /** The sample that each vertex stands on. */
  samples: Uint32Array;
  indices: Uint32Array;
  /** How many indices make up the surface. The rest are skirts. */
  surfaceIndices: number;
  /** The chunk's lakes and rivers. The sea is not in them. */
  waterPositions: Float32Array;
  waterIndices: Uint32Array;
  instances: Instance[];
}

export interface StreamOptions {
  /** Everything within this many metres is covered, by default 4000. */
  viewDistance?: number;
  /** A chunk is split when the camera is nearer than this many of its widths, by default 2. */
  detail?: number;
  /** If the view needs more, its finest levels are left out. */
  memoryMib?: number;
}

/** Apply all changes before drawing, removals first, and there is never a hole or an overlap. */
export interface Changes {
  removed: string[];
  added: Chunk[];
}
