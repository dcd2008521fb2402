using System;
using System.Text;
using static Landform.Calls;
using static Landform.Native;

namespace Landform
{
    /// <summary>A recipe that is ready to be sampled. It never changes, and any threads can share it.</summary>
    public sealed class World : IDisposable
    {
        private World(int status, WorldHandle handle)
        {
            Check(status);
            Handle = handle;
        }

        internal WorldHandle Handle { get; }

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

        /// <summary>The same recipe with another seed.</summary>
        public World WithSeed(ulong seed) => new World(landform_world_with_seed(Handle, seed, out var made), made);

        /// <summary>The same world, which also keeps its simulated tiles in a folder, for later runs and other processes.</summary>
        public World WithCache(string folder, uint mib = 4096) => new World(landform_world_with_cache(Handle, Text(folder), mib, out var made), made);

        /// <summary>A quick approximation, whose simulations stop at cells of about this size.</summary>
        public World Coarse(double cell) => new World(landform_world_coarse(Handle, cell, out var made), made);

        /// <summary>The world with these edits in place of any that it had.</summary>
        public World WithEdits(Edits edits) => new World(landform_world_with_edits(Handle, edits?.Handle, out var made), made);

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

        /// <summary>Warnings about what the recipe allows but is unlikely to mean. Show them to the recipe's author.</summary>
        public string[] Warnings => Texts((byte[] buffer, UIntPtr room, out UIntPtr count) => landform_world_warnings(Handle, buffer, room, out count));

        private static string[] Names(WorldHandle world, uint which) =>
            Texts((byte[] buffer, UIntPtr room, out UIntPtr count) => landform_names(world, which, buffer, room, out count));

        private static string[] Texts(Lister<byte> list)
        {
            var bytes = List(list);
            return bytes.Length == 0 ? Array.Empty<string>() : Encoding.UTF8.GetString(bytes, 0, bytes.Length - 1).Split('\0');
        }

        /// <summary>The height at a place. It is NaN more than 1e10 m from the origin.</summary>
        public float HeightAt(double x, double z)
        {
            Check(landform_height_at(Handle, x, z, out var height));
            return height;
        }

        /// <summary>The ground's unit normal at a place.</summary>
        public Vector NormalAt(double x, double z)
        {
            Check(landform_normal_at(Handle, x, z, out var normal));
            return normal;
        }

        /// <summary>
        /// Fills a channel over a grid, row by row from its north-west corner, on all cores. A channel is
        /// one of the Fields; "band", "red", "green", "blue", "alpha", "rise_east" or "rise_south"; or
        /// "weight:" and the name of a band.
        /// </summary>
        public void FillGrid(string channel, Point origin, double spacing, int columns, int rows, Span<float> values) =>
            Check(landform_fill_grid(Handle, Text(channel), origin, spacing, Size(columns), Size(rows), ref First<float>(values), Size(values.Length)));

        /// <summary>Fills a channel at each of some places.</summary>
        public void FillPoints(string channel, ReadOnlySpan<Point> points, Span<float> values) =>
            Check(landform_fill_points(Handle, Text(channel), ref First(points), Size(points.Length), ref First<float>(values), Size(values.Length)));

        /// <summary>Where a ray first meets the ground. Water does not stop it.</summary>
        public Hit? Raycast(Vector origin, Vector direction, double maxDistance = double.PositiveInfinity)
        {
            Check(landform_raycast(Handle, origin, direction, maxDistance, out var hit));
            return hit.Distance < 0 ? (Hit?)null : hit;
        }

        /// <summary>The instances from a north-west corner up to, but not on, a south-east one.</summary>
        public Instance[] Scatter(Point from, Point to) =>
            List<Instance>((Instance[] buffer, UIntPtr room, out UIntPtr count) => landform_scatter(Handle, from, to, buffer, room, out count), 1024);

        /// <summary>The points of the rivers within an area, piece by piece, each from its source down.</summary>
        public RiverPoint[] Rivers(Point from, Point to) =>
            List<RiverPoint>((RiverPoint[] buffer, UIntPtr room, out UIntPtr count) => landform_rivers(Handle, from, to, buffer, room, out count), 1024);

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();
    }
}
