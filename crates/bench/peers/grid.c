// Reads a recipe from each line, and answers with the seconds that a grid of its heights takes.
// After a `.`, it is the seconds of some point queries.
#include <landform.h>
#include <stdio.h>
#include <time.h>

enum { SIDE = 2048, POINTS = 100000 };

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(void) {
  static float heights[SIDE * SIDE];
  char recipe[1024];
  while (fgets(recipe, sizeof recipe, stdin)) {
    LandformWorld *world = NULL;
    LandformPoint origin = {0, 0};
    bool are_points = recipe[0] == '.';
    landform_world_from_ron(recipe + are_points, NULL, &world);
    double start = now();
    for (int x = 0; are_points && x < POINTS; x++) {
      landform_height_at(world, x, 0, heights);
    }
    if (!are_points &&
        landform_fill_grid(world, "height", origin, 1, SIDE, SIDE, heights, SIDE * SIDE)) {
      return 1;
    }
    printf("%f\n", now() - start);
    fflush(stdout);
    landform_world_free(world);
  }
}
