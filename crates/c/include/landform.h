// Landform for C. cbindgen writes this file from the Rust beside it.
//
// Lengths are in metres. x points east, y up and z south, and the sea is at height 0.
//
// - A function that can fail gives a status. If that is not LANDFORM_OK, landform_error_message says why.
// - What a function makes is yours to free, in any order. Freeing null does nothing.
// - Text is UTF-8, and ends in NUL. Null is an error wherever it is not said to be allowed.
// - A function that lists things takes your buffer, its capacity in items, and a place for their
//   count. If the buffer is too short it gives LANDFORM_SHORT_BUFFER, and the count that is needed.
//   With a capacity of 0, the buffer can be null.
// - Any threads can share what is passed as const.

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

// The ground that an edit acts on in full. The edit eases out over its `blend` metres around that.
typedef struct LandformRegion LandformRegion;

// Hands out chunks around cameras, the nearest first. It makes them on threads of its own.
typedef struct LandformStreamer LandformStreamer;

// A recipe that is ready to be sampled.
typedef struct LandformWorld LandformWorld;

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

// The status of a call: one of the constants below.
typedef int32_t LandformStatus;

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
  // An index into LANDFORM_NAMES_KINDS.
  uint32_t kind;
  // The index of the instance's variant within its kind.
  uint32_t variant;
} LandformInstance;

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
  // Where the piece ends: 0 in the sea, 1 in a lake, 2 on dry land, 3 in a river, 4 beyond the area.
  uint32_t mouth;
  // The depth in the middle.
  float depth;
  // The mean speed of the water, in metres a second.
  float speed;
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

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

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

// Frees a chunker.
void landform_chunker_free(struct LandformChunker *chunker);

// Makes a chunk.
LandformStatus landform_chunk_new(const struct LandformChunker *chunker,
                                  struct LandformChunkId id,
                                  struct LandformChunk **out);

// Frees a chunk.
void landform_chunk_free(struct LandformChunk *chunk);

// Describes a chunk.
LandformStatus landform_chunk_info(const struct LandformChunk *chunk,
                                   struct LandformChunkInfo *out);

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

// A circle.
LandformStatus landform_region_circle(struct LandformPoint center,
                                      double radius,
                                      struct LandformRegion **out);

// A rectangle, turned clockwise by some degrees.
LandformStatus landform_region_rectangle(struct LandformPoint center,
                                         double width,
                                         double depth,
                                         double angle,
                                         struct LandformRegion **out);

// A polygon of three or more points.
LandformStatus landform_region_polygon(const struct LandformPoint *points,
                                       size_t count,
                                       struct LandformRegion **out);

// A strip along some points, with round ends.
LandformStatus landform_region_line(const struct LandformPoint *points,
                                    size_t count,
                                    double width,
                                    struct LandformRegion **out);

// Frees a region. Edits keep their own copy.
void landform_region_free(struct LandformRegion *region);

// Makes an empty list of edits.
LandformStatus landform_edits_new(struct LandformEdits **out);

// Reads what landform_edits_to_bytes gave, in any language.
LandformStatus landform_edits_from_bytes(const uint8_t *bytes,
                                         size_t count,
                                         struct LandformEdits **out);

// Lists the bytes of the edits, for a file or the network.
LandformStatus landform_edits_to_bytes(const struct LandformEdits *edits,
                                       uint8_t *buffer,
                                       size_t capacity,
                                       size_t *count);

// The number of edits.
LandformStatus landform_edits_count(const struct LandformEdits *edits, size_t *out);

// Removes the last edit, if there is one.
LandformStatus landform_edits_pop(struct LandformEdits *edits);

// Frees a list. Worlds keep their own copy.
void landform_edits_free(struct LandformEdits *edits);

// Levels a region at a height.
LandformStatus landform_edits_flatten(struct LandformEdits *edits,
                                      const struct LandformRegion *region,
                                      double height,
                                      double blend);

// Raises a region.
LandformStatus landform_edits_raise(struct LandformEdits *edits,
                                    const struct LandformRegion *region,
                                    double by,
                                    double blend);

// Lowers a region.
LandformStatus landform_edits_dig(struct LandformEdits *edits,
                                  const struct LandformRegion *region,
                                  double depth,
                                  double blend);

// Evens out a region as it is in `world`, over a radius.
LandformStatus landform_edits_smooth(struct LandformEdits *edits,
                                     const struct LandformWorld *world,
                                     const struct LandformRegion *region,
                                     double radius,
                                     double blend);

// Lays a path through some points, which is level across.
LandformStatus landform_edits_path(struct LandformEdits *edits,
                                   const struct LandformVector *points,
                                   size_t count,
                                   double width,
                                   double blend);

// Adds `columns` times `rows` heights, stretched over a rectangle.
LandformStatus landform_edits_stamp(struct LandformEdits *edits,
                                    const float *heights,
                                    size_t columns,
                                    size_t rows,
                                    struct LandformPoint center,
                                    double width,
                                    double depth,
                                    double angle,
                                    double blend);

// Paints a region with the band of this name.
LandformStatus landform_edits_paint(struct LandformEdits *edits,
                                    const struct LandformRegion *region,
                                    const char *band,
                                    double blend);

// Takes one kind of scatter from a region, or if `kind` is null all of them.
LandformStatus landform_edits_clear(struct LandformEdits *edits,
                                    const struct LandformRegion *region,
                                    const char *kind,
                                    double blend);

// Takes away the instance with this id, which stands at this place.
LandformStatus landform_edits_remove(struct LandformEdits *edits,
                                     uint64_t id,
                                     struct LandformPoint at);

// A world with these edits in place of any that it had. The two share what was simulated.
LandformStatus landform_world_with_edits(const struct LandformWorld *world,
                                         const struct LandformEdits *edits,
                                         struct LandformWorld **out);

// The height at a place. It is NaN more than 1e10 m from the origin.
LandformStatus landform_height_at(const struct LandformWorld *world,
                                  double x,
                                  double z,
                                  float *out);

// The ground's unit normal at a place.
LandformStatus landform_normal_at(const struct LandformWorld *world,
                                  double x,
                                  double z,
                                  struct LandformVector *out);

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

// Fills `buffer` with a channel at each of some places.
LandformStatus landform_fill_points(const struct LandformWorld *world,
                                    const char *channel,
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

// Lists the instances from the north-west corner `from` up to, but not on, the south-east one.
LandformStatus landform_scatter(const struct LandformWorld *world,
                                struct LandformPoint from,
                                struct LandformPoint to,
                                struct LandformInstance *buffer,
                                size_t capacity,
                                size_t *count);

// Lists the points of the rivers within an area, piece by piece, each from its source down.
LandformStatus landform_rivers(const struct LandformWorld *world,
                               struct LandformPoint from,
                               struct LandformPoint to,
                               struct LandformRiverPoint *buffer,
                               size_t capacity,
                               size_t *count);

// The default options.
struct LandformStreamOptions landform_stream_options(void);

// A streamer of the chunks that a chunker makes.
LandformStatus landform_streamer_new(const struct LandformChunker *chunker,
                                     const struct LandformStreamOptions *options,
                                     struct LandformStreamer **out);

// Call this once a frame, and then landform_streamer_next until that has no more. It waits for no work.
// If one of the streamer's jobs has panicked, this gives LANDFORM_BUG, and no more chunks come.
LandformStatus landform_streamer_update(struct LandformStreamer *streamer,
                                        const struct LandformVector *cameras,
                                        size_t count);

// Takes the next change.
LandformStatus landform_streamer_next(struct LandformStreamer *streamer,
                                      struct LandformChange *out);

// Switches to a changed world. Only the chunks that differ are replaced.
LandformStatus landform_streamer_set_world(struct LandformStreamer *streamer,
                                           const struct LandformWorld *world);

// Frees a streamer, and stops its work.
void landform_streamer_free(struct LandformStreamer *streamer);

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

// The same recipe with another seed.
LandformStatus landform_world_with_seed(const struct LandformWorld *world,
                                        uint64_t seed,
                                        struct LandformWorld **out);

// The same world, which also keeps its simulated tiles in a folder, within about `mib` MiB. Later runs and other
// processes then need not simulate that land again.
LandformStatus landform_world_with_cache(const struct LandformWorld *world,
                                         const char *folder,
                                         uint32_t mib,
                                         struct LandformWorld **out);

// A quick approximation for far views, whose simulations stop at cells of about this size.
LandformStatus landform_world_coarse(const struct LandformWorld *world,
                                     double cell,
                                     struct LandformWorld **out);

// Frees a world.
void landform_world_free(struct LandformWorld *world);

// Describes a world.
LandformStatus landform_world_info(const struct LandformWorld *world,
                                   struct LandformWorldInfo *out);

// Lists the characters of some names, each of which ends in NUL. `which` is a LANDFORM_NAMES constant.
LandformStatus landform_names(const struct LandformWorld *world,
                              uint32_t which,
                              char *buffer,
                              size_t capacity,
                              size_t *count);

// Lists the characters of a world's warnings, each of which ends in NUL. They tell what is allowed
// but unlikely to be meant, such as an import in a doubtful unit. Show them to the recipe's author.
LandformStatus landform_world_warnings(const struct LandformWorld *world,
                                       char *buffer,
                                       size_t capacity,
                                       size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LANDFORM_H */
