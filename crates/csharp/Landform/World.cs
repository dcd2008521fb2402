using System;
using static Landform.Calls;
using static Landform.Native;

namespace Landform
{
    /// <summary>A recipe that is ready to be sampled. It never changes, and any threads can share it.</summary>
    public sealed partial class World
    {
        private World(int status, WorldHandle handle)
        {
            Check(status);
            Handle = handle;
        }

        /// <summary>
        /// The world of a recipe's text. Its files are relative to a folder, and it can read only those
        /// within that, or within the wider folder confineTo.
        /// </summary>
        public static World FromRon(string recipe, string folder = null, string confineTo = null) =>
            new World(landform_world_from_ron_within(Text(recipe), Text(folder), Text(confineTo), out var made), made);

        /// <summary>The world of a recipe file. It can read only the files within its own folder, or within the wider folder confineTo.</summary>
        public static World Load(string path, string confineTo = null) =>
            new World(landform_world_load_within(Text(path), Text(confineTo), out var made), made);

        /// <summary>The world of one of the Presets.</summary>
        public static World Preset(string name) => new World(landform_world_preset(Text(name), out var made), made);

        /// <summary>The world's fingerprint, map and bounds.</summary>
        public WorldInfo Info
        {
            get
            {
                Check(landform_world_info(Handle, out var info));
                return info;
            }
        }

        /// <summary>The names of the presets.</summary>
        public static string[] Presets => Names(new WorldHandle(), 0);

        /// <summary>The names of the world's bands, in the order of their indices.</summary>
        public string[] Bands => Names(Handle, 1);

        /// <summary>The names of the world's kinds of scatter, in the order of their indices.</summary>
        public string[] Kinds => Names(Handle, 2);

        /// <summary>The names of the world's fields.</summary>
        public string[] Fields => Names(Handle, 3);

        private static string[] Names(WorldHandle world, uint which) =>
            Texts(Take<byte>(landform_names(world, which, IntPtr.Zero, UIntPtr.Zero, out var count), count));

        /// <summary>
        /// Fills a channel over a grid, row by row from its north-west corner, on all cores. A channel is
        /// one of the Fields; "band", "red", "green", "blue", "alpha", "rise_east" or "rise_south"; or
        /// "weight:" and the name of a band.
        /// </summary>
        public void FillGrid(string channel, Point origin, double spacing, int columns, int rows, Span<float> values) =>
            Check(landform_fill_grid(Handle, Text(channel), origin, spacing, Size(columns), Size(rows), ref First<float>(values), Size(values.Length)));

        /// <summary>As FillGrid, for several channels, which follow each other. What they have in common is computed once.</summary>
        public void FillGrids(string[] channels, Point origin, double spacing, int columns, int rows, Span<float> values)
        {
            using (var names = new NativeTexts(channels))
            {
                Check(landform_fill_grids(Handle, names.Pointers, names.Count, origin, spacing, Size(columns), Size(rows), ref First<float>(values), Size(values.Length)));
            }
        }

        /// <summary>As FillPoints, for several channels, which follow each other.</summary>
        public void FillSamples(string[] channels, ReadOnlySpan<Point> points, Span<float> values)
        {
            using (var names = new NativeTexts(channels))
            {
                Check(landform_fill_samples(Handle, names.Pointers, names.Count, ref First(points), Size(points.Length), ref First<float>(values), Size(values.Length)));
            }
        }

        /// <summary>Fills a channel at each of some places.</summary>
        public void FillPoints(string channel, ReadOnlySpan<Point> points, Span<float> values) =>
            Check(landform_fill_points(Handle, Text(channel), ref First(points), Size(points.Length), ref First<float>(values), Size(values.Length)));

        /// <summary>Where a ray first meets the ground. Water does not stop it.</summary>
        public Hit? Raycast(Vector origin, Vector direction, double maxDistance = double.PositiveInfinity)
        {
            Check(landform_raycast(Handle, origin, direction, maxDistance, out var hit));
            return hit.Distance < 0 ? (Hit?)null : hit;
        }

        /// <summary>As RiverPieces, as one list of points.</summary>
        public RiverPoint[] Rivers(Point from, Point to) =>
            Take<RiverPoint>(landform_rivers(Handle, from, to, IntPtr.Zero, UIntPtr.Zero, out var count), count);
    }
}
