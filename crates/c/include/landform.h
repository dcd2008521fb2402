// Landform for C. cbindgen writes this file from the Rust beside it.
//
// Lengths are in metres. x points east, y up and z south, and the sea is at height 0.
//
// - A function that can fail gives a status. If that is not LANDFORM_OK, landform_error_message says why.
// - What a function makes is yours to free, in any order. Freeing null does nothing.
// - Text is UTF-8, and ends in NUL. Null is an error wherever it is not said to be allowed.
// - A function that lists things takes your buffer, its capacity in items, and a place for their
//   count. If the buffer is too short it gives LANDFORM_SHORT_BUFFER, and the count that is needed.
//   landform_take_list then gives that list with no second query. With a capacity of 0, the buffer can be null.
// - A record with a member `memory` points to lists or text, which stay until landform_memory_free.
// - Any threads can share any object, until it is freed.

#ifndef LANDFORM_H
#define LANDFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A mesh with skirts, which close the gaps between levels.
#define LANDFORM_WITH_MESH 1

// Normals.
#define LANDFORM_WITH_NORMALS 2

// Colours.
#define LANDFORM_WITH_COLORS 4

// The heaviest band at each sample.
#define LANDFORM_WITH_BANDS 8

// The bands' weights as RGBA8 textures.
#define LANDFORM_WITH_SPLATS 16

// A mesh of the lakes and rivers.
#define LANDFORM_WITH_WATER 32

// The coarser level's surface, to morph from.
#define LANDFORM_WITH_PARENT_HEIGHTS 64

// Reads far levels from a quick approximation of the world.
#define LANDFORM_WITH_COARSE 128

// Turns triangles to run clockwise from above, as Godot wants them.
#define LANDFORM_WITH_CLOCKWISE 256

// Tangents, for normal maps.
#define LANDFORM_WITH_TANGENTS 512

// Leaves the skirts off the mesh.
#define LANDFORM_WITH_NO_SKIRTS 1024

// For each sample, its height.
#define LANDFORM_FLOATS_HEIGHTS 0

// For each sample, the coarser level's height.
#define LANDFORM_FLOATS_PARENT_HEIGHTS 1

// For each vertex, x, y and z from the chunk's origin.
#define LANDFORM_FLOATS_POSITIONS 2

// For each vertex, x, y and z.
#define LANDFORM_FLOATS_NORMALS 3

// For each vertex, u and v.
#define LANDFORM_FLOATS_UVS 4

// For each vertex, red, green, blue and alpha in linear light.
#define LANDFORM_FLOATS_COLORS 5

// For each vertex of the water, x, y and z.
#define LANDFORM_FLOATS_WATER_POSITIONS 6

// For each vertex of the water, the x and z of its direction.
#define LANDFORM_FLOATS_WATER_FLOWS 7

// For each vertex of the water, its depth.
#define LANDFORM_FLOATS_WATER_DEPTHS 8

// For each vertex of the water, its mean speed in metres a second.
#define LANDFORM_FLOATS_WATER_SPEEDS 9

// For each field that was asked for and then each sample, its value.
#define LANDFORM_FLOATS_FIELDS 10

// For each vertex, the x, y and z of its tangent, and its handedness as in glTF.
#define LANDFORM_FLOATS_TANGENTS 11

// Three vertices for each triangle.
#define LANDFORM_INTEGERS_INDICES 100

// For each vertex, the sample that it stands on.
#define LANDFORM_INTEGERS_SAMPLES 101

// Three vertices for each triangle of the water.
#define LANDFORM_INTEGERS_WATER_INDICES 102

// For each sample, its heaviest band.
#define LANDFORM_INTEGERS_BANDS 103

// For each four bands and then each sample, their weights out of 255, the first in the lowest byte.
#define LANDFORM_INTEGERS_SPLATS 104

// For each cell, 1 if it is a hole. The list is empty if none is.
#define LANDFORM_INTEGERS_HOLES 105

// There is no change left. More can come with the next update.
#define LANDFORM_CHANGE_NONE 0

// There is no change left, and none will come until a camera moves or the world changes.
#define LANDFORM_CHANGE_SETTLED 1

// Take the chunk with this id away.
#define LANDFORM_CHANGE_REMOVE 2

// Show this chunk, and free it when you have copied what you need.
#define LANDFORM_CHANGE_ADD 3

// The presets, for which the world can be null.
#define LANDFORM_NAMES_PRESETS 0

// The bands, in the order of their indices.
#define LANDFORM_NAMES_BANDS 1

// The kinds of scatter, in the order of their indices.
#define LANDFORM_NAMES_KINDS 2

// The fields.
#define LANDFORM_NAMES_FIELDS 3

// One square of the world. Its samples run row by row from its north-west corner.
typedef struct LandformChunk LandformChunk;

// Makes the chunks of one world.
typedef struct LandformChunker LandformChunker;

// Changes to a world, in the order in which they apply.
typedef struct LandformEdits LandformEdits;

// The making of one tile or one chunk. If it is freed before it has run, it is handed out again.
typedef struct LandformJob LandformJob;

// The work that an area still needs.
typedef struct LandformJobs LandformJobs;

// The lists and the text that one record points to.
typedef struct LandformMemory LandformMemory;

// A search for a path that can be advanced a little at a time.
typedef struct LandformPathSearch LandformPathSearch;

// The ground that an edit acts on in full. The edit eases out over its `blend` metres around that.
typedef struct LandformRegion LandformRegion;

// Hands out chunks around cameras, the nearest first.
typedef struct LandformStreamer LandformStreamer;

// A recipe that is ready to be sampled.
typedef struct LandformWorld LandformWorld;

// The status of a call: one of the constants below.
typedef int32_t LandformStatus;

// The size of chunks, and what they hold besides their heights.
typedef struct LandformChunkOptions {
  // The metres between samples at level 0. Each level doubles them.
  double spacing;
  // If above 0, the mesh leaves samples out while it stays within this many metres of each.
  double max_error;
  // The cells along a side: an even number, up to 4096.
  uint32_t cells;
  // LANDFORM_WITH constants, joined by `|`.
  uint32_t with;
  // This many of the finest levels have their instances.
  uint32_t scatter_levels;
} LandformChunkOptions;

// Names a chunk. Chunk (0, 0) of every level has its north-west corner at the origin.
typedef struct LandformChunkId {
  // The chunk's column, counted east in chunks of its level.
  int64_t x;
  // The chunk's row, counted south.
  int64_t z;
  // The level of detail, where 0 is the finest.
  uint8_t level;
} LandformChunkId;

// A place on the map.
typedef struct LandformPoint {
  // Metres east.
  double x;
  // Metres south.
  double z;
} LandformPoint;

// Where a chunk lies, and how large it is.
typedef struct LandformChunkInfo {
  // The chunk's id.
  struct LandformChunkId id;
  // The chunk's north-west corner.
  struct LandformPoint origin;
  // The metres between the chunk's samples.
  double spacing;
  // The number of samples along a side.
  uint32_t size;
  // How many of the chunk's indices make up the surface, which is all that a collider needs.
  uint32_t surface_indices;
  // The chunk's minimum height.
  float lowest;
  // The chunk's maximum height.
  float highest;
} LandformChunkInfo;

// A place or a direction in space.
typedef struct LandformVector {
  // Metres east.
  double x;
  // Metres up.
  double y;
  // Metres south.
  double z;
} LandformVector;

// One tree, rock or other thing of the recipe's `scatter`.
typedef struct LandformInstance {
  // An id that is the same in every query and on every machine.
  uint64_t id;
  // The position of the instance's foot in the world.
  struct LandformVector position;
  // The instance's scale, around 1.
  float scale;
  // Rotation in degrees about the y axis.
  float rotation;
  // An index into the world's kinds of scatter.
  uint32_t kind;
  // The index of the instance's variant within its kind.
  uint32_t variant;
} LandformInstance;

// What a place to spawn or to build must be like.
// Start from landform_site_options, or pass null for those defaults.
typedef struct LandformSiteOptions {
  // The radius of the ground that must be flat and dry.
  double radius;
  // The steepest slope, in degrees.
  double max_slope;
  // The least height.
  double above;
  // How far to search.
  double within;
  // The name of the band that the place must lie on. It can be null.
  const char *band;
  // The greatest distance to a river, a lake or the sea.
  double water_within;
  // Whether `water_within` counts.
  bool has_water_within;
} LandformSiteOptions;

// The parameters of the step `Road`.
// Start from landform_road_options, or pass null for those defaults.
typedef struct LandformRoadOptions {
  // The road's width.
  double width;
  // The steepest slope, in degrees.
  double steepest;
  // The depth of cut or embankment beyond which the road looks for another route.
  double cut;
  // The longest bridge over the sea or a lake.
  double bridge;
  // Whether `bridge` counts.
  bool has_bridge;
  // The least radius of a bend.
  double radius;
  // Whether `radius` counts.
  bool has_radius;
  // The extra length of road that is worth building to save one hairpin.
  double traverse;
  // Whether `traverse` counts.
  bool has_traverse;
} LandformRoadOptions;

// The limits and costs of movement. A metre on level, dry ground costs 1.
// Start from landform_walker, or pass null for those defaults.
typedef struct LandformWalker {
  // The spacing of the search's grid. Narrower gaps can be missed.
  double spacing;
  // The steepest ground that can be crossed, in degrees.
  double max_slope;
  // The highest ledge or wall that can be climbed, on top of that slope.
  double max_step;
  // The deepest water that can be crossed.
  double max_depth;
  // The extra cost of each metre up or down.
  double climb_cost;
  // The extra cost of each metre through water.
  double water_cost;
  // The cost of a metre on a road or its bridge, from 0.1 to 1.
  double road_cost;
  // A field that gives the extra cost of each metre off the roads. From a million, it cannot be crossed. It can be null.
  const char *cost_field;
  // How far the path can stray from the rectangle around its ends.
  double detour;
} LandformWalker;

// Hashes of the parts of a recipe. Store them with a save, to learn what a later patch has changed.
typedef struct LandformFingerprints {
  // The hash of the heights, with any pads and roads.
  uint64_t ground;
  // The hash of the sea, the lakes and the rivers.
  uint64_t water;
  // The hash of the places and ids of each kind of scatter.
  const uint64_t *scatter;
  // The length of `scatter`.
  size_t scatter_count;
  // What the pointers point into. Give it to landform_memory_free.
  struct LandformMemory *memory;
} LandformFingerprints;

// The memory and the work of a world's simulated tiles.
typedef struct LandformTileUsage {
  // The MiB of the tiles that are in memory.
  double mib;
  // How many tiles have been made.
  uint64_t made;
  // How many of those had been made before, and were dropped for want of memory.
  uint64_t remade;
  // How many tiles have been read from the cache on disk.
  uint64_t loaded;
  // Advice, if a greater budget of memory would save much time. It can be null.
  const char *warning;
  // What the pointers point into. Give it to landform_memory_free.
  struct LandformMemory *memory;
} LandformTileUsage;

// Where a piece of a river ends.
typedef uint32_t LandformMouth;

// One piece of a river, from its source down.
typedef struct LandformRiver {
  // The id of the river, which its pieces share. It is the same in every query, anywhere.
  uint64_t id;
  // The centre line, where y is the water's level.
  const struct LandformVector *points;
  // The length of `points`.
  size_t points_count;
  // The width from bank to bank, at each point.
  const float *widths;
  // The length of `widths`.
  size_t widths_count;
  // The discharge in cubic metres a second, at each point.
  const float *discharges;
  // The length of `discharges`.
  size_t discharges_count;
  // The depth in the middle, at each point.
  const float *depths;
  // The length of `depths`.
  size_t depths_count;
  // The mean speed in metres a second, at each point.
  const float *speeds;
  // The length of `speeds`.
  size_t speeds_count;
  // Where the piece ends.
  LandformMouth mouth;
  // What the pointers point into. Give it to landform_memory_free.
  struct LandformMemory *memory;
} LandformRiver;

// A rectangle.
typedef struct LandformArea {
  // The north-west corner.
  struct LandformPoint from;
  // The south-east corner.
  struct LandformPoint to;
} LandformArea;

// Standing water above the sea.
typedef struct LandformLake {
  // The height of the surface.
  float level;
  // The area of the surface, in square metres.
  double area;
  // The deepest point.
  struct LandformPoint deepest;
  // Where the lake overflows, or for a terminal lake the lowest point of its rim.
  struct LandformPoint outlet;
  // A rectangle that holds the lake.
  struct LandformArea corners;
  // Whether no river leaves the lake.
  bool is_terminal;
  // The outer shore, clockwise on a map. With recipe version 1 it is empty.
  const struct LandformPoint *outline;
  // The length of `outline`.
  size_t outline_count;
  // What the pointers point into. Give it to landform_memory_free.
  struct LandformMemory *memory;
} LandformLake;

// One site of the recipe's `sites`.
typedef struct LandformSite {
  // An id that is the same in every query and on every machine.
  uint64_t id;
  // An index into the world's kinds of site.
  uint32_t kind;
  // The middle of the pad.
  struct LandformVector position;
  // The pad's radius.
  float radius;
  // The direction that the site faces, in degrees clockwise from north.
  float heading;
  // How good the place is for its kind, from 0 to 1.
  float score;
} LandformSite;

// Something to look for.
typedef uint32_t LandformTarget;

// A gap that a road leaves over water, for a bridge.
typedef struct LandformCrossing {
  // Where the road leaves the ground.
  struct LandformVector start;
  // Where the road rests on the ground again.
  struct LandformVector end;
  // The middle of the water under the gap, where y is its level.
  struct LandformVector water;
} LandformCrossing;

// A road.
typedef struct LandformRoad {
  // The centre line, from start to end.
  const struct LandformVector *points;
  // The length of `points`.
  size_t points_count;
  // The road's width.
  float width;
  // The road's crossings of water, in order from its start.
  const struct LandformCrossing *crossings;
  // The length of `crossings`.
  size_t crossings_count;
  // The index of the road's network in the recipe, if it belongs to one.
  uint32_t network;
  // Whether `network` counts.
  bool has_network;
  // The id of the site at the start of a network's road.
  uint64_t from_site;
  // Whether `from_site` counts.
  bool has_from_site;
  // The id of the site at the end of a network's road.
  uint64_t to_site;
  // Whether `to_site` counts.
  bool has_to_site;
  // What the pointers point into. Give it to landform_memory_free.
  struct LandformMemory *memory;
} LandformRoad;

// What keeps a walker from going on.
typedef uint32_t LandformBarrierKind;

// Why there is no path.
typedef struct LandformNoPath {
  // What is in the way.
  LandformBarrierKind barrier;
  // The end that cannot be stood on, or else the nearest place to the goal that can be reached.
  struct LandformPoint at;
  // Whether the search came to the limit of the walker's detour, so that a greater one may find a way.
  bool needs_detour;
} LandformNoPath;

// An edit's place in the order. Edits apply by their layers, then their times, and then their authors.
typedef struct LandformEditKey {
  // Higher layers apply after lower ones, such as the players' edits after a quest's.
  uint32_t layer;
  // Any count that grows, such as the game's tick.
  uint64_t time;
  // Tells apart the edits of one time, such as those of two players.
  uint32_t author;
} LandformEditKey;

// What an edit does. Each is named after the call that makes it.
typedef uint32_t LandformEditKind;

// What a server needs to know of an edit to accept it.
typedef struct LandformEditInfo {
  // The edit's place in the order.
  struct LandformEditKey key;
  // What the edit does.
  LandformEditKind kind;
  // The rectangle that the edit acts on.
  struct LandformArea corners;
  // The number that its kind describes, or else 0.
  double amount;
  // The name that its kind describes. It can be null.
  const char *name;
  // The metres over which the edit eases out.
  double blend;
  // Whether water answers the edit.
  bool moves_water;
  // What the pointers point into. Give it to landform_memory_free.
  struct LandformMemory *memory;
} LandformEditInfo;

// Where a ray meets the ground.
typedef struct LandformHit {
  // Metres along the ray, or -1 if it meets none.
  double distance;
  // The point that the ray hits.
  struct LandformVector position;
  // The ground's unit normal there.
  struct LandformVector normal;
} LandformHit;

// A place in the middle of a river.
typedef struct LandformRiverPoint {
  // The id of the river, which its pieces share. It is the same in every query, anywhere.
  uint64_t river;
  // The position, where y is the water's level.
  struct LandformVector position;
  // The width from bank to bank.
  float width;
  // The discharge, in cubic metres a second.
  float discharge;
  // The index of this point's piece of river within the list, from 0.
  uint32_t piece;
  // Where the piece ends, as a LANDFORM_MOUTH constant.
  uint32_t mouth;
} LandformRiverPoint;

// How far and how finely a streamer covers the world.
typedef struct LandformStreamOptions {
  // Everything within this many metres of a camera is covered.
  double view_distance;
  // A chunk is split when a camera is nearer than this many of its widths. From 1.5 to 16.
  double detail;
  // If the view needs more MiB, its finest levels are left out.
  uint32_t memory_mib;
  // If this is above 0, one update adds at most this many chunks.
  uint32_t max_added;
} LandformStreamOptions;

// A place that a streamer keeps chunks around: a camera, a player or a vehicle.
typedef struct LandformFocus {
  // The position. Detail falls with the distance from it.
  struct LandformVector position;
  // Everything within this many metres is covered, up to the streamer's view distance.
  double radius;
  // The finest level that this focus asks for.
  uint8_t finest;
} LandformFocus;

// One thing to do to the scene. If all are done before drawing, there is never a hole or an overlap.
typedef struct LandformChange {
  // The id of the chunk that changes.
  struct LandformChunkId id;
  // The chunk, which is null unless it is added.
  struct LandformChunk *chunk;
  // A LANDFORM_CHANGE constant.
  uint32_t kind;
} LandformChange;

// A summary of a world.
typedef struct LandformWorldInfo {
  // A hash of everything that determines the world. It is the same on every platform.
  uint64_t fingerprint;
  // The middle of the recipe's `map`.
  struct LandformPoint center;
  // The width of the recipe's `map`.
  double extent;
  // A lower bound on the world's heights.
  float lowest;
  // An upper bound on the world's heights.
  float highest;
} LandformWorldInfo;

// The call succeeded.
#define LANDFORM_OK 0

// The recipe has a mistake, at landform_error_line.
#define LANDFORM_RECIPE 1

// A file or some bytes could not be read.
#define LANDFORM_UNREADABLE 2

// An argument is null, out of range, or names nothing.
#define LANDFORM_ARGUMENT 3

// A buffer is too short.
#define LANDFORM_SHORT_BUFFER 4

// A bug in the library.
#define LANDFORM_BUG 5

// In the sea.
#define LANDFORM_MOUTH_SEA 0

// In a lake.
#define LANDFORM_MOUTH_LAKE 1

// On dry land.
#define LANDFORM_MOUTH_BORDER 2

// In a larger river.
#define LANDFORM_MOUTH_RIVER 3

// Beyond the area.
#define LANDFORM_MOUTH_BEYOND 4

// The centre line of a river, at its water's level.
#define LANDFORM_TARGET_RIVER 0

// The shore of a lake.
#define LANDFORM_TARGET_LAKE 1

// The centre line of a road.
#define LANDFORM_TARGET_ROAD 2

// The shore of the sea.
#define LANDFORM_TARGET_COAST 3

// A summit that is the highest within an eighth of the search's radius.
#define LANDFORM_TARGET_PEAK 4

// A slope, a ledge or a wall.
#define LANDFORM_BARRIER_KIND_STEEPNESS 0

// Water that is too deep.
#define LANDFORM_BARRIER_KIND_WATER 1

// Ground that the walker's field of costs forbids.
#define LANDFORM_BARRIER_KIND_COST 2

// Its amount is the height.
#define LANDFORM_EDIT_KIND_FLATTEN 0

// Its amount is the metres that the ground rises, which are negative if it was dug.
#define LANDFORM_EDIT_KIND_RAISE 1

// Its amount is the radius.
#define LANDFORM_EDIT_KIND_SMOOTH 2

// Its amount is the width.
#define LANDFORM_EDIT_KIND_PATH 3

// Its amount is the factor of its heights.
#define LANDFORM_EDIT_KIND_STAMP 4

// Its name is the band.
#define LANDFORM_EDIT_KIND_PAINT 5

// Its name is any kind of scatter.
#define LANDFORM_EDIT_KIND_CLEAR 6

// It takes one instance away.
#define LANDFORM_EDIT_KIND_REMOVE 7

// It opens the ground.
#define LANDFORM_EDIT_KIND_HOLE 8

// Its amount is the water's level.
#define LANDFORM_EDIT_KIND_POUR 9

// It keeps water out.
#define LANDFORM_EDIT_KIND_DRAIN 10

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// If the last function that listed things on this thread gave LANDFORM_SHORT_BUFFER, this gives
// its list, with no second query. `bytes` is the size of the new buffer. A chunk's numbers are not
// kept for this, since asking for them again costs nothing.
LandformStatus landform_take_list(void *buffer, size_t bytes);

// Writes what went wrong last on this thread, as `snprintf` would: cut to fit, and ended by NUL.
// Gives the whole message's length. `buffer` can be null.
size_t landform_error_message(char *buffer, size_t capacity);

// The line of the recipe's first mistake, from 1, if that is what went wrong last. Otherwise 0.
size_t landform_error_line(void);

// 64 cells of 1 m, with a mesh that has normals and colours.
struct LandformChunkOptions landform_chunk_options(void);

// Prepares to make chunks.
LandformStatus landform_chunker_new(const struct LandformWorld *world,
                                    const struct LandformChunkOptions *options,
                                    struct LandformChunker **out);

// As landform_chunker_new, for chunks that also have these fields at each sample.
LandformStatus landform_chunker_new_with_fields(const struct LandformWorld *world,
                                                const struct LandformChunkOptions *options,
                                                const char *const *fields,
                                                size_t fields_count,
                                                struct LandformChunker **out);

// Makes a chunk.
LandformStatus landform_chunk_new(const struct LandformChunker *chunker,
                                  struct LandformChunkId id,
                                  struct LandformChunk **out);

// Describes a chunk.
LandformStatus landform_chunk_info(const struct LandformChunk *chunk,
                                   struct LandformChunkInfo *out);

// Whether a chunk has sea that is not in its mesh of water, and so needs a plane at height 0.
LandformStatus landform_chunk_needs_sea_plane(const struct LandformChunk *chunk, bool *out);

// Lists the numbers that a LANDFORM_FLOATS constant names. What was not asked for is empty.
LandformStatus landform_chunk_floats(const struct LandformChunk *chunk,
                                     uint32_t which,
                                     float *buffer,
                                     size_t capacity,
                                     size_t *count);

// Lists the numbers that a LANDFORM_INTEGERS constant names. What was not asked for is empty.
LandformStatus landform_chunk_integers(const struct LandformChunk *chunk,
                                       uint32_t which,
                                       uint32_t *buffer,
                                       size_t capacity,
                                       size_t *count);

// Lists the instances that stand on a chunk.
LandformStatus landform_chunk_instances(const struct LandformChunk *chunk,
                                        struct LandformInstance *buffer,
                                        size_t capacity,
                                        size_t *count);

// Makes an empty list of edits.
LandformStatus landform_edits_new(struct LandformEdits **out);

// Reads what landform_edits_to_bytes gave, in any language.
LandformStatus landform_edits_from_bytes(const uint8_t *bytes,
                                         size_t count,
                                         struct LandformEdits **out);

// Adds `columns` times `rows` heights, stretched over a rectangle.
LandformStatus landform_edits_stamp(const struct LandformEdits *edits,
                                    const float *heights,
                                    size_t columns,
                                    size_t rows,
                                    struct LandformPoint center,
                                    double width,
                                    double depth,
                                    double angle,
                                    double blend);

// Takes away the instance with this id, which stands at this place.
LandformStatus landform_edits_remove(const struct LandformEdits *edits,
                                     uint64_t id,
                                     struct LandformPoint at);

// The defaults.
struct LandformSiteOptions landform_site_options(void);

// The defaults.
struct LandformRoadOptions landform_road_options(void);

// The defaults.
struct LandformWalker landform_walker(void);

// The same recipe with another seed.
LandformStatus landform_world_with_seed(const struct LandformWorld *world,
                                        uint64_t seed,
                                        struct LandformWorld **out);

// The same world, which also keeps its simulated tiles in a folder, within about `mib` MiB. Later runs and
// other processes then need not simulate that land again.
LandformStatus landform_world_with_cache(const struct LandformWorld *world,
                                         const char *folder,
                                         uint32_t mib,
                                         struct LandformWorld **out);

// The same world with another budget of memory for its simulated tiles, which by default is 512 MiB. It
// starts with no tiles.
LandformStatus landform_world_with_memory(const struct LandformWorld *world,
                                          uint32_t mib,
                                          struct LandformWorld **out);

// A quick approximation for far views, whose simulations stop at cells of about this size.
LandformStatus landform_world_coarse(const struct LandformWorld *world,
                                     double cell,
                                     struct LandformWorld **out);

// The world with these edits in place of any that it had. The two share what was simulated.
LandformStatus landform_world_with_edits(const struct LandformWorld *world,
                                         const struct LandformEdits *edits,
                                         struct LandformWorld **out);

// Separate hashes of the ground, the water and each kind of scatter. A new colour changes none of them.
LandformStatus landform_world_fingerprints(const struct LandformWorld *world,
                                           struct LandformFingerprints *out);

// The colours of the world's bands, as "#rrggbb" or "#rrggbbaa".
// It lists the characters, with a NUL after each text.
LandformStatus landform_world_band_colors(const struct LandformWorld *world,
                                          char *buffer,
                                          size_t capacity,
                                          size_t *count);

// The names of the world's kinds of site, in the order of their indices.
// It lists the characters, with a NUL after each text.
LandformStatus landform_world_site_kinds(const struct LandformWorld *world,
                                         char *buffer,
                                         size_t capacity,
                                         size_t *count);

// Warnings about what the recipe allows but is unlikely to mean. Show them to the recipe's author.
// It lists the characters, with a NUL after each text.
LandformStatus landform_world_warnings(const struct LandformWorld *world,
                                       char *buffer,
                                       size_t capacity,
                                       size_t *count);

// A message for each band or kind of scatter that saved edits name, but this world lacks.
// It lists the characters, with a NUL after each text.
LandformStatus landform_world_skipped_edits(const struct LandformWorld *world,
                                            char *buffer,
                                            size_t capacity,
                                            size_t *count);

// The memory and the work of the simulated tiles so far.
LandformStatus landform_world_tile_usage(const struct LandformWorld *world,
                                         struct LandformTileUsage *out);

// The height at a place. It is NaN more than 1e10 m from the origin.
LandformStatus landform_height_at(const struct LandformWorld *world,
                                  double x,
                                  double z,
                                  float *out);

// The height at a place, unless that would wait for land to be simulated.
// `found` says whether `out` was written.
LandformStatus landform_try_height_at(const struct LandformWorld *world,
                                      double x,
                                      double z,
                                      float *out,
                                      bool *found);

// The ground's unit normal at a place.
LandformStatus landform_normal_at(const struct LandformWorld *world,
                                  double x,
                                  double z,
                                  struct LandformVector *out);

// The slope at a place, in degrees.
LandformStatus landform_slope_at(const struct LandformWorld *world, double x, double z, float *out);

// The level of the sea, the lake or the river at a place, unless it is dry.
// `found` says whether `out` was written.
LandformStatus landform_water_level_at(const struct LandformWorld *world,
                                       double x,
                                       double z,
                                       float *out,
                                       bool *found);

// The name of the band with the greatest weight at a place within the world.
// It lists the characters, with a NUL after each text.
LandformStatus landform_band_at(const struct LandformWorld *world,
                                double x,
                                double z,
                                char *buffer,
                                size_t capacity,
                                size_t *count);

// Whether an edit has cut a hole at a place.
LandformStatus landform_is_hole_at(const struct LandformWorld *world,
                                   double x,
                                   double z,
                                   bool *out);

// The instances from a north-west corner up to, but not on, a south-east one.
LandformStatus landform_scatter(const struct LandformWorld *world,
                                struct LandformPoint from,
                                struct LandformPoint to,
                                struct LandformInstance *buffer,
                                size_t capacity,
                                size_t *count);

// The instances of one kind, from a north-west corner up to, but not on, a south-east one.
LandformStatus landform_scatter_of(const struct LandformWorld *world,
                                   const char *kind,
                                   struct LandformPoint from,
                                   struct LandformPoint to,
                                   struct LandformInstance *buffer,
                                   size_t capacity,
                                   size_t *count);

// The pieces of the rivers that lie within an area.
LandformStatus landform_river_pieces(const struct LandformWorld *world,
                                     struct LandformPoint from,
                                     struct LandformPoint to,
                                     struct LandformRiver *buffer,
                                     size_t capacity,
                                     size_t *count);

// The lakes that reach into an area, each of them whole.
LandformStatus landform_lakes(const struct LandformWorld *world,
                              struct LandformPoint from,
                              struct LandformPoint to,
                              struct LandformLake *buffer,
                              size_t capacity,
                              size_t *count);

// The recipe's sites from a north-west corner up to, but not on, a south-east one. A coarse world lists them
// as they are planned, which is far quicker.
LandformStatus landform_sites(const struct LandformWorld *world,
                              struct LandformPoint from,
                              struct LandformPoint to,
                              struct LandformSite *buffer,
                              size_t capacity,
                              size_t *count);

// The site that is nearest to a place and within some metres of it, of any kind or of the one that is named.
// `found` says whether `out` was written.
LandformStatus landform_nearest_site(const struct LandformWorld *world,
                                     double x,
                                     double z,
                                     double within,
                                     const char *kind,
                                     struct LandformSite *out,
                                     bool *found);

// The nearest point of a river, a lake, a road, the coast or a peak, within some metres of a place.
// `found` says whether `out` was written.
LandformStatus landform_nearest(const struct LandformWorld *world,
                                LandformTarget target,
                                double x,
                                double z,
                                double within,
                                struct LandformVector *out,
                                bool *found);

// A flat, dry place near another: somewhere to spawn a player or to build.
// `found` says whether `out` was written.
LandformStatus landform_find_site(const struct LandformWorld *world,
                                  double x,
                                  double z,
                                  const struct LandformSiteOptions *options,
                                  struct LandformVector *out,
                                  bool *found);

// The roads that pass through an area. Those of the networks are cut up to a kilometre outside it.
LandformStatus landform_roads(const struct LandformWorld *world,
                              struct LandformPoint from,
                              struct LandformPoint to,
                              struct LandformRoad *buffer,
                              size_t capacity,
                              size_t *count);

// Plans a road through some points, as the step `Road` would. The ground stays as it is until an edit lays
// a path there.
LandformStatus landform_plan_road(const struct LandformWorld *world,
                                  const struct LandformPoint *points,
                                  size_t points_count,
                                  const struct LandformRoadOptions *options,
                                  struct LandformRoad *out);

// A cheap path between two places, as points on the ground or on bridges, if there is one.
// If there is none, the list is empty.
LandformStatus landform_find_path(const struct LandformWorld *world,
                                  struct LandformPoint from,
                                  struct LandformPoint to,
                                  const struct LandformWalker *walker,
                                  struct LandformVector *buffer,
                                  size_t capacity,
                                  size_t *count);

// Starts a search for a path, which a game advances in each frame, and which says why it failed.
LandformStatus landform_start_path(const struct LandformWorld *world,
                                   struct LandformPoint from,
                                   struct LandformPoint to,
                                   const struct LandformWalker *walker,
                                   struct LandformPathSearch **out);

// Visits up to this many nodes, and says whether the search has ended. On land that is ready, each takes
// about a microsecond.
LandformStatus landform_path_search_advance(const struct LandformPathSearch *search,
                                            size_t nodes,
                                            bool *out);

// The path, once the search has found one.
// If there is none, the list is empty.
LandformStatus landform_path_search_path(const struct LandformPathSearch *search,
                                         struct LandformVector *buffer,
                                         size_t capacity,
                                         size_t *count);

// Why there is no path, once the search has failed.
// `found` says whether `out` was written.
LandformStatus landform_path_search_failure(const struct LandformPathSearch *search,
                                            struct LandformNoPath *out,
                                            bool *found);

// A circle.
LandformStatus landform_region_circle(struct LandformPoint center,
                                      double radius,
                                      struct LandformRegion **out);

// A rectangle of a width and a depth, turned clockwise by some degrees.
LandformStatus landform_region_rectangle(struct LandformPoint center,
                                         double width,
                                         double depth,
                                         double angle,
                                         struct LandformRegion **out);

// A polygon of three or more points.
LandformStatus landform_region_polygon(const struct LandformPoint *points,
                                       size_t points_count,
                                       struct LandformRegion **out);

// A strip along some points, with round ends.
LandformStatus landform_region_line(const struct LandformPoint *points,
                                    size_t points_count,
                                    double width,
                                    struct LandformRegion **out);

// The edits as bytes, for a file or the network.
LandformStatus landform_edits_to_bytes(const struct LandformEdits *edits,
                                       uint8_t *buffer,
                                       size_t capacity,
                                       size_t *count);

// The number of edits.
LandformStatus landform_edits_count(const struct LandformEdits *edits, size_t *out);

// Removes the last edit, if there is one.
LandformStatus landform_edits_pop(const struct LandformEdits *edits);

// Levels a region at a height.
LandformStatus landform_edits_flatten(const struct LandformEdits *edits,
                                      const struct LandformRegion *region,
                                      double height,
                                      double blend);

// Raises a region.
LandformStatus landform_edits_raise(const struct LandformEdits *edits,
                                    const struct LandformRegion *region,
                                    double by,
                                    double blend);

// Lowers a region.
LandformStatus landform_edits_dig(const struct LandformEdits *edits,
                                  const struct LandformRegion *region,
                                  double depth,
                                  double blend);

// Evens out a region as it is in a world, over a radius.
LandformStatus landform_edits_smooth(const struct LandformEdits *edits,
                                     const struct LandformWorld *world,
                                     const struct LandformRegion *region,
                                     double radius,
                                     double blend);

// Lays a path through some points, which is level across.
LandformStatus landform_edits_path(const struct LandformEdits *edits,
                                   const struct LandformVector *points,
                                   size_t points_count,
                                   double width,
                                   double blend);

// Paints a region with the band of this name.
LandformStatus landform_edits_paint(const struct LandformEdits *edits,
                                    const struct LandformRegion *region,
                                    const char *band,
                                    double blend);

// Takes all scatter from a region, or only the kind that is named.
LandformStatus landform_edits_clear(const struct LandformEdits *edits,
                                    const struct LandformRegion *region,
                                    const char *kind,
                                    double blend);

// Cuts a region out of the ground's surface, for a cave or a cellar of the game's own.
LandformStatus landform_edits_hole(const struct LandformEdits *edits,
                                   const struct LandformRegion *region);

// Fills a region with water up to a level. Where the ground around it is lower, a bank holds the water.
LandformStatus landform_edits_pour(const struct LandformEdits *edits,
                                   const struct LandformRegion *region,
                                   double level,
                                   double blend);

// Keeps all water out of a region, but for what is poured later.
LandformStatus landform_edits_drain(const struct LandformEdits *edits,
                                    const struct LandformRegion *region,
                                    double blend);

// Sets whether water answers the last edit, as it does by default.
LandformStatus landform_edits_set_moves_water(const struct LandformEdits *edits, bool moves_water);

// Adds the edits of another list after these, as for those that a player has sent.
LandformStatus landform_edits_append(const struct LandformEdits *edits,
                                     const struct LandformEdits *other);

// Adds the only edit of another list under a key, in place of any that had this key.
LandformStatus landform_edits_insert(const struct LandformEdits *edits,
                                     struct LandformEditKey key,
                                     const struct LandformEdits *other);

// Adds the edits of another list under their own keys. Lists can arrive in any order, and give the same world.
LandformStatus landform_edits_insert_all(const struct LandformEdits *edits,
                                         const struct LandformEdits *other);

// Removes the edit with a key, and says whether there was one.
LandformStatus landform_edits_remove_key(const struct LandformEdits *edits,
                                         struct LandformEditKey key,
                                         bool *out);

// Removes every edit of a layer.
LandformStatus landform_edits_remove_layer(const struct LandformEdits *edits, uint32_t layer);

// The edits that overlap an area, with their keys. With 600 m more on each side, they are all that decide
// the world in it.
LandformStatus landform_edits_within(const struct LandformEdits *edits,
                                     struct LandformPoint from,
                                     struct LandformPoint to,
                                     struct LandformEdits **out);

// A hash of the keys and the edits that overlap an area, for a server and a client to compare.
LandformStatus landform_edits_fingerprint_within(const struct LandformEdits *edits,
                                                 struct LandformPoint from,
                                                 struct LandformPoint to,
                                                 uint64_t *out);

// A description of each edit, in the order in which they apply.
LandformStatus landform_edits_describe(const struct LandformEdits *edits,
                                       struct LandformEditInfo *buffer,
                                       size_t capacity,
                                       size_t *count);

// The same edits with no record of the ground that they were saved for, so that any world takes them.
LandformStatus landform_edits_forced(const struct LandformEdits *edits,
                                     struct LandformEdits **out);

// This world's edits, with those that shape an area of up to 512 m merged into one for each layer. The ground
// moves by at most `max_error`.
LandformStatus landform_merge_edits(const struct LandformWorld *world,
                                    struct LandformPoint from,
                                    struct LandformPoint to,
                                    double max_error,
                                    struct LandformEdits **out);

// Switches to a changed world. Only the chunks that differ are replaced.
LandformStatus landform_streamer_set_world(const struct LandformStreamer *streamer,
                                           const struct LandformWorld *world);

// Simulates some areas before any more chunks, and keeps them in memory, so that no query there waits. They
// replace those of an earlier call.
LandformStatus landform_streamer_keep_ready(const struct LandformStreamer *streamer,
                                            const struct LandformArea *areas,
                                            size_t areas_count);

// Whether the last update gave the last chunk for its cameras.
LandformStatus landform_streamer_is_settled(const struct LandformStreamer *streamer, bool *out);

// A job for your own threads, if there is one now. Ask again whenever one ends, and in the next frame.
// If there is none, it gives null.
LandformStatus landform_streamer_next_job(const struct LandformStreamer *streamer,
                                          struct LandformJob **out);

// Simulates an area ahead of time, on all cores, so that no query there waits.
LandformStatus landform_prepare(const struct LandformWorld *world,
                                struct LandformPoint from,
                                struct LandformPoint to);

// Whether an area can be read with no wait for a simulation.
LandformStatus landform_is_ready(const struct LandformWorld *world,
                                 struct LandformPoint from,
                                 struct LandformPoint to,
                                 bool *out);

// The work that an area still needs, for you to run on your own threads or a little in each frame.
LandformStatus landform_jobs(const struct LandformWorld *world,
                             struct LandformPoint from,
                             struct LandformPoint to,
                             struct LandformJobs **out);

// A job that can run now. There is none while all that are left need one that is running, so ask again
// whenever one ends.
// If there is none, it gives null.
LandformStatus landform_jobs_next_job(const struct LandformJobs *jobs,
                                      struct LandformJob **out);

// Whether every job has run.
LandformStatus landform_jobs_is_done(const struct LandformJobs *jobs, bool *out);

// The fraction that is done, from 0 to 1.
LandformStatus landform_jobs_progress(const struct LandformJobs *jobs, float *out);

// Hands out no more jobs, and stops those that are running. What is finished stays.
LandformStatus landform_jobs_cancel(const struct LandformJobs *jobs);

// Runs the job on this thread. A job that has run, or was cancelled, does nothing.
LandformStatus landform_job_run(const struct LandformJob *job);

// Frees a world.
void landform_world_free(struct LandformWorld *world);

// Frees a region. Edits keep their own copy.
void landform_region_free(struct LandformRegion *region);

// Frees a list of edits. Worlds keep their own copy.
void landform_edits_free(struct LandformEdits *edits);

// Frees a chunker.
void landform_chunker_free(struct LandformChunker *chunker);

// Frees a chunk.
void landform_chunk_free(struct LandformChunk *chunk);

// Frees a streamer, and stops its work.
void landform_streamer_free(struct LandformStreamer *streamer);

// Frees a search.
void landform_path_search_free(struct LandformPathSearch *path_search);

// Frees a list of jobs.
void landform_jobs_free(struct LandformJobs *jobs);

// Frees a job.
void landform_job_free(struct LandformJob *job);

// Fills `buffer` with a channel over a grid, row by row from its north-west corner, on all cores.
//
// A channel is a field, such as "height", "slope" or "water_level"; one of "band", "red", "green",
// "blue", "alpha", "rise_east" and "rise_south"; or "weight:" and the name of a band.
LandformStatus landform_fill_grid(const struct LandformWorld *world,
                                  const char *channel,
                                  struct LandformPoint origin,
                                  double spacing,
                                  size_t columns,
                                  size_t rows,
                                  float *buffer,
                                  size_t capacity);

// As landform_fill_grid, for several channels, which follow each other in `buffer`. What they have
// in common is computed once.
LandformStatus landform_fill_grids(const struct LandformWorld *world,
                                   const char *const *channels,
                                   size_t channels_count,
                                   struct LandformPoint origin,
                                   double spacing,
                                   size_t columns,
                                   size_t rows,
                                   float *buffer,
                                   size_t capacity);

// Fills `buffer` with a channel at each of some places.
LandformStatus landform_fill_points(const struct LandformWorld *world,
                                    const char *channel,
                                    const struct LandformPoint *points,
                                    size_t count,
                                    float *buffer,
                                    size_t capacity);

// As landform_fill_points, for several channels, which follow each other in `buffer`.
LandformStatus landform_fill_samples(const struct LandformWorld *world,
                                     const char *const *channels,
                                     size_t channels_count,
                                     const struct LandformPoint *points,
                                     size_t count,
                                     float *buffer,
                                     size_t capacity);

// Follows a ray for at most some metres, which can be infinite. Water does not stop it.
LandformStatus landform_raycast(const struct LandformWorld *world,
                                struct LandformVector origin,
                                struct LandformVector direction,
                                double max_distance,
                                struct LandformHit *out);

// As landform_river_pieces, as one list of points with no memory to free.
LandformStatus landform_rivers(const struct LandformWorld *world,
                               struct LandformPoint from,
                               struct LandformPoint to,
                               struct LandformRiverPoint *buffer,
                               size_t capacity,
                               size_t *count);

// The default options.
struct LandformStreamOptions landform_stream_options(void);

// A streamer of the chunks that a chunker makes. It makes them on the library's threads.
LandformStatus landform_streamer_new(const struct LandformChunker *chunker,
                                     const struct LandformStreamOptions *options,
                                     struct LandformStreamer **out);

// A streamer that makes nothing itself. Your own threads run what landform_streamer_next_job gives.
LandformStatus landform_streamer_new_with_own_jobs(const struct LandformChunker *chunker,
                                                   const struct LandformStreamOptions *options,
                                                   struct LandformStreamer **out);

// Call this once a frame, and then landform_streamer_next until that has no more. It waits for no work.
// If one of the streamer's jobs has panicked, this gives LANDFORM_BUG, and no more chunks come.
LandformStatus landform_streamer_update(const struct LandformStreamer *streamer,
                                        const struct LandformVector *cameras,
                                        size_t count);

// As landform_streamer_update, for places that each have their own radius and detail.
LandformStatus landform_streamer_update_foci(const struct LandformStreamer *streamer,
                                             const struct LandformFocus *foci,
                                             size_t count);

// Takes the next change.
LandformStatus landform_streamer_next(const struct LandformStreamer *streamer,
                                      struct LandformChange *out);

// Frees the `memory` of a record, whose pointers are then no longer valid.
void landform_memory_free(struct LandformMemory *memory);

// The world of a recipe's text. It can read only the files within `folder`, or if that is null
// within the working directory.
LandformStatus landform_world_from_ron(const char *recipe,
                                       const char *folder,
                                       struct LandformWorld **out);

// As landform_world_from_ron, but the recipe can read the files within `root`, which must contain
// `folder`. If `root` is null, it is `folder`.
LandformStatus landform_world_from_ron_within(const char *recipe,
                                              const char *folder,
                                              const char *root,
                                              struct LandformWorld **out);

// The world of a recipe file. It can read only the files within its own folder.
LandformStatus landform_world_load(const char *path, struct LandformWorld **out);

// As landform_world_load, but the recipe can read the files within `root`, which must contain it.
// If `root` is null, it is the recipe's own folder.
LandformStatus landform_world_load_within(const char *path,
                                          const char *root,
                                          struct LandformWorld **out);

// The world of a preset, such as "island".
LandformStatus landform_world_preset(const char *name, struct LandformWorld **out);

// Describes a world.
LandformStatus landform_world_info(const struct LandformWorld *world,
                                   struct LandformWorldInfo *out);

// Lists the characters of some names, each of which ends in NUL. `which` is a LANDFORM_NAMES constant.
LandformStatus landform_names(const struct LandformWorld *world,
                              uint32_t which,
                              char *buffer,
                              size_t capacity,
                              size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LANDFORM_H */
