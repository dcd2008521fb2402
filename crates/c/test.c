// Takes a recipe's file, and prints the hash of its heights that the Rust tests have frozen.
#include <assert.h>
#include <inttypes.h>
#include <landform.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *HILLS = "World(version: 2, scatter: [(name: \"pine\", spacing: 12)], height: ["
                           "Noise(size: 900, range: (20, 200)), Erode(cell: 20)])";

static bool says(const char *words) {
  char message[2048];
  landform_error_message(message, sizeof message);
  return strstr(message, words) != NULL;
}

static float height_at(const LandformWorld *world, double x, double z) {
  float height = 0;
  assert(!landform_height_at(world, x, z, &height));
  return height;
}

// 64-bit FNV-1a.
static const uint64_t BASIS = 0xcbf29ce484222325;

static uint64_t mix(uint64_t hash, uint64_t word) {
  for (int byte = 0; byte < 8; byte++) {
    hash = (hash ^ ((word >> 8 * byte) & 255)) * 0x100000001b3;
  }
  return hash;
}

static uint64_t hash(const LandformWorld *world, LandformPoint origin, double spacing,
                     size_t side) {
  union {
    float value;
    uint32_t bits;
  } heights[65 * 65];
  assert(!landform_fill_grid(world, "height", origin, spacing, side, side, &heights[0].value,
                             side * side));
  uint64_t hash = BASIS;
  for (size_t index = 0; index < side * side; index++) {
    hash = mix(hash, heights[index].bits);
  }
  return hash;
}

static void mistakes_are_errors(const LandformWorld *world) {
  LandformWorld *none = NULL;
  assert(landform_world_from_ron("World(height: [\nNois()])", NULL, &none) == LANDFORM_RECIPE);
  assert(!none && landform_error_line() == 2 && says("`Noise`"));
  assert(landform_world_load("nothing.ron", &none) == LANDFORM_UNREADABLE);
  assert(landform_world_preset(NULL, &none) == LANDFORM_ARGUMENT && says("`name` is null"));
  assert(landform_world_preset("\xff", &none) == LANDFORM_ARGUMENT && says("UTF-8"));
  assert(landform_world_preset("island", NULL) == LANDFORM_ARGUMENT && says("`out` is null"));

  float values[4] = {0, 0, 0, 7};
  LandformPoint at = {0, 0};
  assert(landform_height_at(NULL, 0, 0, values) == LANDFORM_ARGUMENT);
  assert(landform_fill_grid(world, "height", at, 1, 2, 2, values, 3) == LANDFORM_SHORT_BUFFER);
  assert(values[3] == 7);
  assert(landform_fill_grid(world, "height", at, 1, 2, 2, NULL, 4) == LANDFORM_ARGUMENT);
  assert(landform_fill_grid(world, "height", at, 1, SIZE_MAX, SIZE_MAX, values, 4) ==
         LANDFORM_ARGUMENT);
  assert(landform_fill_points(world, "slop", &at, 1, values, 4) == LANDFORM_ARGUMENT &&
         says("`slope`"));
  char cut[4];
  assert(landform_error_message(cut, sizeof cut) > 20 && strlen(cut) == 3);
  landform_world_free(NULL);
}

static void queries_agree(const LandformWorld *world) {
  LandformPoint from = {-1000, -1000}, to = {1000, 1000};
  LandformHit hit;
  LandformVector above = {5, 900, 7}, down = {0, -1, 0};
  assert(!landform_raycast(world, above, down, 1000, &hit));
  assert(hit.position.y - height_at(world, 5, 7) < 0.01 && hit.distance > 700);
  assert(!landform_raycast(world, above, down, 10, &hit) && hit.distance == -1);

  size_t count = 0;
  assert(landform_rivers(world, from, to, NULL, 0, &count) == LANDFORM_SHORT_BUFFER && count > 9);
  LandformRiverPoint *points = calloc(count, sizeof *points);
  assert(points && !landform_rivers(world, from, to, points, count, &count));
  for (size_t index = 1; index < count; index++) {
    LandformRiverPoint upper = points[index - 1], lower = points[index];
    assert(upper.piece != lower.piece || lower.position.y <= upper.position.y);
  }
  free(points);

  char names[64];
  assert(!landform_names(world, LANDFORM_NAMES_KINDS, names, sizeof names, &count));
  assert(count == 5 && !strcmp(names, "pine"));
}

static void write_file(const char *path, const void *bytes, size_t length) {
  FILE *file = fopen(path, "wb");
  assert(file && fwrite(bytes, 1, length, file) == length && !fclose(file));
}

// Flattens the ground at the origin, fells a tree, and saves that as yard.edits.
static LandformWorld *edited(const LandformWorld *world) {
  LandformPoint origin = {0, 0}, from = {100, 100}, to = {200, 200};
  LandformInstance trees[200];
  size_t before = 0, after = 0;
  assert(!landform_scatter(world, from, to, trees, 200, &before) && before > 0);

  LandformRegion *yard = NULL;
  LandformEdits *edits = NULL, *loaded = NULL;
  assert(!landform_region_circle(origin, 12, &yard) && !landform_edits_new(&edits));
  assert(!landform_edits_flatten(edits, yard, 240, 4));
  assert(landform_edits_dig(edits, yard, 1, -1) == LANDFORM_ARGUMENT && says("blend"));
  LandformPoint foot = {trees[0].position.x, trees[0].position.z};
  assert(!landform_edits_remove(edits, trees[0].id, foot));
  assert(!landform_edits_raise(edits, yard, 5, 0) && !landform_edits_pop(edits));

  uint8_t bytes[512];
  size_t length = 0;
  LandformWorld *changed = NULL;
  assert(!landform_edits_to_bytes(edits, bytes, sizeof bytes, &length));
  write_file("yard.edits", bytes, length);
  assert(!landform_edits_from_bytes(bytes, length, &loaded));
  assert(!landform_world_with_edits(world, loaded, &changed) && height_at(changed, 3, 3) == 240);
  assert(!landform_scatter(changed, from, to, trees, 200, &after) && after == before - 1);
  landform_region_free(yard);
  landform_edits_free(edits);
  landform_edits_free(loaded);
  return changed;
}

// Gives the number of chunks that were added, and the height of the first sample at the origin.
static int settle(LandformStreamer *streamer, float *first) {
  LandformVector camera = {1, 150, 1};
  LandformChange change = {.kind = LANDFORM_CHANGE_NONE};
  int added = 0;
  while (change.kind != LANDFORM_CHANGE_SETTLED) {
    assert(change.kind != LANDFORM_CHANGE_NONE || !landform_streamer_update(streamer, &camera, 1));
    assert(!landform_streamer_next(streamer, &change));
    added += change.kind == LANDFORM_CHANGE_ADD;
    if (change.chunk && change.id.x == 0 && change.id.z == 0) {
      static float positions[3 * 2000];
      size_t count = 0;
      assert(!landform_chunk_floats(change.chunk, LANDFORM_FLOATS_POSITIONS, positions, 3 * 2000,
                                    &count));
      *first = positions[1];
    }
    landform_chunk_free(change.chunk);
  }
  return added;
}

static void streams(const LandformWorld *world) {
  LandformChunkOptions chunks = landform_chunk_options();
  LandformStreamOptions stream = landform_stream_options();
  chunks.cells = 16;
  chunks.spacing = 4;
  stream.view_distance = 500;
  LandformChunker *chunker = NULL;
  LandformStreamer *streamer = NULL;
  assert(!landform_chunker_new(world, &chunks, &chunker));
  assert(!landform_streamer_new(chunker, &stream, &streamer));
  landform_chunker_free(chunker);

  float first = 0;
  int all = settle(streamer, &first);
  assert(all > 20 && first == height_at(world, 0, 0));
  LandformWorld *changed = edited(world);
  assert(!landform_streamer_set_world(streamer, changed));
  assert(settle(streamer, &first) < all / 2 && first == 240);
  landform_world_free(changed);
  landform_streamer_free(streamer);
}

// It runs in a scratch folder, in which the folder `c` exists.
static void recipes_are_confined_unless_told_otherwise(void) {
  const char *recipe = "World(version: 2, height: [Heightmap(file: \"../out.r32\", spacing: 9)])";
  const float heights[4] = {7, 7, 7, 7};
  write_file("out.r32", heights, sizeof heights);
  write_file("c/w.ron", recipe, strlen(recipe));

  LandformWorld *world = NULL;
  assert(landform_world_load("c/w.ron", &world) == LANDFORM_RECIPE && says("its own folder"));
  assert(landform_world_from_ron(recipe, "c", &world) == LANDFORM_RECIPE && says("its own folder"));
  assert(!landform_world_load_within("c/w.ron", ".", &world) && height_at(world, 0, 0) == 7);
  landform_world_free(world);
  assert(!landform_world_from_ron_within(recipe, "c", ".", &world) && height_at(world, 0, 0) == 7);
  landform_world_free(world);
}

static void warnings_arrive(const LandformWorld *sound) {
  char text[1024];
  size_t length = 1;
  assert(!landform_world_warnings(sound, text, sizeof text, &length) && length == 0);
  LandformWorld *world = NULL;
  assert(!landform_world_from_ron("World(height: [], fields: {\"idle\": []})", NULL, &world));
  assert(!landform_world_warnings(world, text, sizeof text, &length));
  assert(length == strlen(text) + 1 && strstr(text, "idle"));
  landform_world_free(world);
}

static const char *VILLAGES = "World(version: 3, sites: [(name: \"village\", spacing: 600)],"
                              "networks: [(between: \"village\")], height: ["
                              "Noise(size: 900, range: (20, 40)), Lake(radius: 80, level: 25)])";

static void records_arrive_whole(const LandformWorld *world) {
  LandformPoint from = {-900, -900}, to = {900, 900};
  LandformLake lake;
  size_t count = 0;
  assert(!landform_lakes(world, from, to, &lake, 1, &count) && count == 1 && lake.level == 25);
  assert(lake.is_terminal && lake.outline_count > 8 && fabs(lake.outline[8].x) < 200);
  landform_memory_free(lake.memory);

  assert(landform_roads(world, from, to, NULL, 0, &count) == LANDFORM_SHORT_BUFFER && count > 1);
  LandformRoad *roads = calloc(count + 1, sizeof *roads);
  assert(roads && landform_take_list(roads, sizeof *roads) == LANDFORM_SHORT_BUFFER);
  assert(!landform_take_list(roads, count * sizeof *roads));
  assert(landform_take_list(roads, count * sizeof *roads) == LANDFORM_ARGUMENT);
  LandformSite site;
  bool found = false;
  assert(!landform_nearest_site(world, 0, 0, 900, "village", &site, &found) && found);
  assert(height_at(world, site.position.x, site.position.z) == (float)site.position.y);
  bool is_linked = false;
  for (size_t index = 0; index < count; index++) {
    assert(roads[index].has_network && roads[index].points_count > 1);
    is_linked |= roads[index].from_site == site.id || roads[index].to_site == site.id;
    landform_memory_free(roads[index].memory);
  }
  free(roads);
  assert(is_linked);

  LandformVector shore;
  assert(!landform_nearest(world, LANDFORM_TARGET_LAKE, 300, 0, 900, &shore, &found) && found);
  assert(!landform_nearest(world, LANDFORM_TARGET_COAST, 300, 0, 900, &shore, &found) && !found);
  assert(landform_nearest(world, 99, 300, 0, 900, &shore, &found) == LANDFORM_ARGUMENT);
  LandformSiteOptions options = landform_site_options();
  options.band = "lava";
  assert(landform_find_site(world, 0, 0, &options, &shore, &found) && says("lava"));
  assert(!landform_find_site(world, 0, 0, NULL, &shore, &found) && found && shore.y > 25);

  LandformPathSearch *search = NULL;
  LandformPoint bank = {shore.x, shore.z}, middle = {0, 0};
  assert(!landform_start_path(world, bank, middle, NULL, &search));
  for (bool has_ended = false; !has_ended;) {
    assert(!landform_path_search_advance(search, 1000, &has_ended));
  }
  LandformNoPath failure;
  assert(!landform_path_search_failure(search, &failure, &found) && found);
  assert(failure.barrier == LANDFORM_BARRIER_KIND_WATER);
  landform_path_search_free(search);

  const char *channels[] = {"height", "water_level"};
  float values[2];
  assert(!landform_fill_grids(world, channels, 2, middle, 1, 1, 1, values, 2));
  assert(values[0] == height_at(world, 0, 0) && values[1] == 25);
}

static void the_host_runs_jobs(void) {
  LandformWorld *world = NULL;
  LandformJobs *jobs = NULL;
  LandformJob *job = NULL;
  LandformPoint from = {0, 0}, to = {9, 9};
  float height = 0;
  bool is_ready = true;
  assert(!landform_world_from_ron(HILLS, NULL, &world) && !landform_jobs(world, from, to, &jobs));
  assert(!landform_try_height_at(world, 5, 5, &height, &is_ready) && !is_ready);
  while (!landform_jobs_next_job(jobs, &job) && job) {
    assert(!landform_job_run(job));
    landform_job_free(job);
  }
  assert(!landform_try_height_at(world, 5, 5, &height, &is_ready) && is_ready && height > 20);
  landform_jobs_free(jobs);
  landform_world_free(world);
}

int main(int count, char **arguments) {
  LandformWorld *world = NULL;
  assert(!landform_world_from_ron(HILLS, NULL, &world));
  mistakes_are_errors(world);
  queries_agree(world);
  streams(world);
  warnings_arrive(world);
  recipes_are_confined_unless_told_otherwise();
  landform_world_free(world);
  assert(!landform_world_from_ron(VILLAGES, NULL, &world));
  records_arrive_whole(world);
  landform_world_free(world);
  the_host_runs_jobs();

  LandformWorldInfo info;
  assert(count == 2 && !landform_world_load(arguments[1], &world) &&
         !landform_world_info(world, &info));
  LandformPoint near = {info.center.x - info.extent / 8, info.center.z - info.extent / 8},
                far = {1e9, -1e9};
  printf("%016" PRIx64 "\n",
         mix(mix(BASIS, hash(world, near, info.extent / 256, 65)), hash(world, far, 0.37, 17)));
  landform_world_free(world);
}
