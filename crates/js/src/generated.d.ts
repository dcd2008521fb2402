// Generated from crates/flat by its tests. Change that crate, not this file.

/** Where a piece of a river ends. */
export type Mouth = "sea" | "lake" | "border" | "river" | "beyond";

/** Something to look for. */
export type Target = "river" | "lake" | "road" | "coast" | "peak";

/** What keeps a walker from going on. */
export type BarrierKind = "steepness" | "water" | "cost";

/** What an edit does. Each is named after the call that makes it. */
export type EditKind = "flatten" | "raise" | "smooth" | "path" | "stamp" | "paint" | "clear" | "remove" | "hole" | "pour" | "drain";

/** Hashes of the parts of a recipe. Store them with a save, to learn what a later patch has changed. */
export interface Fingerprints {
  /** The hash of the heights, with any pads and roads. */
  ground: bigint;
  /** The hash of the sea, the lakes and the rivers. */
  water: bigint;
  /** The hash of the places and ids of each kind of scatter. */
  scatter: bigint[];
}

/** The memory and the work of a world's simulated tiles. */
export interface TileUsage {
  /** The MiB of the tiles that are in memory. */
  mib: number;
  /** How many tiles have been made. */
  made: bigint;
  /** How many of those had been made before, and were dropped for want of memory. */
  remade: bigint;
  /** How many tiles have been read from the cache on disk. */
  loaded: bigint;
  /** Advice, if a greater budget of memory would save much time. */
  warning: string | undefined;
}

/** Where a ray meets the ground. */
export interface Hit {
  /** Metres along the ray. */
  distance: number;
  /** The point that the ray hits. */
  position: Vector;
  /** The ground's unit normal there. */
  normal: Vector;
}

/** One tree, rock or other thing of the recipe's `scatter`. */
export interface Instance {
  /** An id that is the same in every query and on every machine. */
  id: bigint;
  /** The position of the instance's foot in the world. */
  position: Vector;
  /** The instance's scale, around 1. */
  scale: number;
  /** Rotation in degrees about the y axis. */
  rotation: number;
  /** An index into the world's kinds of scatter. */
  kind: number;
  /** The index of the instance's variant within its kind. */
  variant: number;
}

/** Standing water above the sea. */
export interface Lake {
  /** The height of the surface. */
  level: number;
  /** The area of the surface, in square metres. */
  area: number;
  /** The deepest point. */
  deepest: Point;
  /** Where the lake overflows, or for a terminal lake the lowest point of its rim. */
  outlet: Point;
  /** A rectangle that holds the lake. */
  corners: Area;
  /** Whether no river leaves the lake. */
  isTerminal: boolean;
  /** The outer shore, clockwise on a map. With recipe version 1 it is empty. */
  outline: Point[];
}

/** One site of the recipe's `sites`. */
export interface Site {
  /** An id that is the same in every query and on every machine. */
  id: bigint;
  /** An index into the world's kinds of site. */
  kind: number;
  /** The middle of the pad. */
  position: Vector;
  /** The pad's radius. */
  radius: number;
  /** The direction that the site faces, in degrees clockwise from north. */
  heading: number;
  /** How good the place is for its kind, from 0 to 1. */
  score: number;
}

/** A gap that a road leaves over water, for a bridge. */
export interface Crossing {
  /** Where the road leaves the ground. */
  start: Vector;
  /** Where the road rests on the ground again. */
  end: Vector;
  /** The middle of the water under the gap, where y is its level. */
  water: Vector;
}

/** A road. */
export interface Road {
  /** The centre line, from start to end. */
  points: Vector[];
  /** The road's width. */
  width: number;
  /** The road's crossings of water, in order from its start. */
  crossings: Crossing[];
  /** The index of the road's network in the recipe, if it belongs to one. */
  network: number | undefined;
  /** The id of the site at the start of a network's road. */
  fromSite: bigint | undefined;
  /** The id of the site at the end of a network's road. */
  toSite: bigint | undefined;
}

/** What a place to spawn or to build must be like. */
export interface SiteOptions {
  /** The radius of the ground that must be flat and dry. By default 2.0. */
  radius?: number;
  /** The steepest slope, in degrees. By default 10.0. */
  maxSlope?: number;
  /** The least height. By default 0.5. */
  above?: number;
  /** How far to search. By default 2000.0. */
  within?: number;
  /** The name of the band that the place must lie on. */
  band?: string;
  /** The greatest distance to a river, a lake or the sea. */
  waterWithin?: number;
}

/** The parameters of the step `Road`. */
export interface RoadOptions {
  /** The road's width. By default 6.0. */
  width?: number;
  /** The steepest slope, in degrees. By default 8.0. */
  steepest?: number;
  /** The depth of cut or embankment beyond which the road looks for another route. By default 8.0. */
  cut?: number;
  /** The longest bridge over the sea or a lake. */
  bridge?: number;
  /** The least radius of a bend. */
  radius?: number;
  /** The extra length of road that is worth building to save one hairpin. */
  traverse?: number;
}

/** Why there is no path. */
export interface NoPath {
  /** What is in the way. */
  barrier: BarrierKind;
  /** The end that cannot be stood on, or else the nearest place to the goal that can be reached. */
  at: Point;
  /** Whether the search came to the limit of the walker's detour, so that a greater one may find a way. */
  needsDetour: boolean;
}

/** The limits and costs of movement. A metre on level, dry ground costs 1. */
export interface Walker {
  /** The spacing of the search's grid. Narrower gaps can be missed. By default 4.0. */
  spacing?: number;
  /** The steepest ground that can be crossed, in degrees. By default 35.0. */
  maxSlope?: number;
  /** The highest ledge or wall that can be climbed, on top of that slope. By default 0.6. */
  maxStep?: number;
  /** The deepest water that can be crossed. By default 0.5. */
  maxDepth?: number;
  /** The extra cost of each metre up or down. By default 4.0. */
  climbCost?: number;
  /** The extra cost of each metre through water. By default 4.0. */
  waterCost?: number;
  /** The cost of a metre on a road or its bridge, from 0.1 to 1. By default 0.6. */
  roadCost?: number;
  /** A field that gives the extra cost of each metre off the roads. From a million, it cannot be crossed. */
  costField?: string;
  /** How far the path can stray from the rectangle around its ends. By default 500.0. */
  detour?: number;
}

/** An edit's place in the order. Edits apply by their layers, then their times, and then their authors. */
export interface EditKey {
  /** Higher layers apply after lower ones, such as the players' edits after a quest's. */
  layer: number;
  /** Any count that grows, such as the game's tick. */
  time: bigint;
  /** Tells apart the edits of one time, such as those of two players. */
  author: number;
}

/** What a server needs to know of an edit to accept it. */
export interface EditInfo {
  /** The edit's place in the order. */
  key: EditKey;
  /** What the edit does. */
  kind: EditKind;
  /** The rectangle that the edit acts on. */
  corners: Area;
  /** The number that its kind describes, or else 0. */
  amount: number;
  /** The name that its kind describes. */
  name: string | undefined;
  /** The metres over which the edit eases out. */
  blend: number;
  /** Whether water answers the edit. */
  movesWater: boolean;
}

/** The size of chunks, and what they hold besides their heights. */
export interface ChunkOptions {
  /** The cells along a side: an even number, up to 4096. By default 64. */
  cells?: number;
  /** The metres between samples at level 0. Each level doubles them. By default 1.0. */
  spacing?: number;
  /** Whether chunks have a mesh. By default true. */
  mesh?: boolean;
  /** Whether the mesh has normals. By default true. */
  normals?: boolean;
  /** Whether the mesh has colours. By default true. */
  colors?: boolean;
  /** Whether the mesh has skirts, which close the gaps between levels. By default true. */
  skirts?: boolean;
  /** Whether the mesh has tangents, for normal maps. By default false. */
  tangents?: boolean;
  /** Whether triangles run clockwise from above, as Godot wants them. By default false. */
  clockwise?: boolean;
  /** Whether chunks have the heaviest band at each sample. By default false. */
  bands?: boolean;
  /** Whether chunks have the bands' weights as RGBA8 textures. By default false. */
  splats?: boolean;
  /** The names of the fields that chunks have at each sample. */
  fields?: string[];
  /** Whether chunks have a mesh of their lakes and rivers. By default false. */
  water?: boolean;
  /** Whether chunks have the coarser level's surface, to morph from. By default false. */
  parentHeights?: boolean;
  /** Whether far levels are read from a quick approximation of the world. By default false. */
  coarse?: boolean;
  /** Leaves samples out of the mesh while it stays within this many metres of each. */
  maxError?: number;
  /** This many of the finest levels have their instances. By default 0. */
  scatterLevels?: number;
}

/** How far and how finely a streamer covers the world. */
export interface StreamOptions {
  /** Everything within this many metres of a camera is covered. By default 4000.0. */
  viewDistance?: number;
  /** A chunk is split when a camera is nearer than this many of its widths. From 1.5 to 16. By default 2.0. */
  detail?: number;
  /** If the view needs more MiB, its finest levels are left out. By default 512. */
  memoryMib?: number;
  /** If this is above 0, one update adds at most this many chunks. By default 0. */
  maxAdded?: number;
  /** Whether the streamer makes nothing itself, and you run the jobs that it hands out. By default false. */
  ownJobs?: boolean;
}
