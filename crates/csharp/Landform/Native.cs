// The functions of landform.h.

using System;
using System.Runtime.InteropServices;

namespace Landform
{
    internal static class Native
    {
        // Unity links it into the game on iOS.
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "landform_c";
#endif

#if GODOT
        static Native() => GodotLibrary.Register(Library);
#endif

        [DllImport(Library)] public static extern UIntPtr landform_error_message([Out] byte[] buffer, UIntPtr capacity);
        [DllImport(Library)] public static extern UIntPtr landform_error_line();
        [DllImport(Library)] public static extern int landform_world_from_ron_within(byte[] recipe, byte[] folder, byte[] root, out WorldHandle world);
        [DllImport(Library)] public static extern int landform_world_load_within(byte[] path, byte[] root, out WorldHandle world);
        [DllImport(Library)] public static extern int landform_world_preset(byte[] name, out WorldHandle world);
        [DllImport(Library)] public static extern int landform_world_with_seed(WorldHandle world, ulong seed, out WorldHandle made);
        [DllImport(Library)] public static extern int landform_world_with_cache(WorldHandle world, byte[] folder, uint mib, out WorldHandle made);
        [DllImport(Library)] public static extern int landform_world_coarse(WorldHandle world, double cell, out WorldHandle made);
        [DllImport(Library)] public static extern int landform_world_with_edits(WorldHandle world, EditsHandle edits, out WorldHandle made);
        [DllImport(Library)] public static extern int landform_world_info(WorldHandle world, out WorldInfo info);
        [DllImport(Library)] public static extern int landform_names(WorldHandle world, uint which, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_world_warnings(WorldHandle world, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_height_at(WorldHandle world, double x, double z, out float height);
        [DllImport(Library)] public static extern int landform_normal_at(WorldHandle world, double x, double z, out Vector normal);
        [DllImport(Library)] public static extern int landform_fill_grid(WorldHandle world, byte[] channel, Point origin, double spacing, UIntPtr columns, UIntPtr rows, ref float buffer, UIntPtr capacity);
        [DllImport(Library)] public static extern int landform_fill_points(WorldHandle world, byte[] channel, ref Point points, UIntPtr count, ref float buffer, UIntPtr capacity);
        [DllImport(Library)] public static extern int landform_raycast(WorldHandle world, Vector origin, Vector direction, double maxDistance, out Hit hit);
        [DllImport(Library)] public static extern int landform_scatter(WorldHandle world, Point from, Point to, [Out] Instance[] buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_rivers(WorldHandle world, Point from, Point to, [Out] RiverPoint[] buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_region_circle(Point center, double radius, out RegionHandle region);
        [DllImport(Library)] public static extern int landform_region_rectangle(Point center, double width, double depth, double angle, out RegionHandle region);
        [DllImport(Library)] public static extern int landform_region_polygon(ref Point points, UIntPtr count, out RegionHandle region);
        [DllImport(Library)] public static extern int landform_region_line(ref Point points, UIntPtr count, double width, out RegionHandle region);
        [DllImport(Library)] public static extern int landform_edits_new(out EditsHandle edits);
        [DllImport(Library)] public static extern int landform_edits_from_bytes(ref byte bytes, UIntPtr count, out EditsHandle edits);
        [DllImport(Library)] public static extern int landform_edits_to_bytes(EditsHandle edits, [Out] byte[] buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_edits_count(EditsHandle edits, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_edits_pop(EditsHandle edits);
        [DllImport(Library)] public static extern int landform_edits_flatten(EditsHandle edits, RegionHandle region, double amount, double blend);
        [DllImport(Library)] public static extern int landform_edits_raise(EditsHandle edits, RegionHandle region, double amount, double blend);
        [DllImport(Library)] public static extern int landform_edits_dig(EditsHandle edits, RegionHandle region, double amount, double blend);
        [DllImport(Library)] public static extern int landform_edits_smooth(EditsHandle edits, WorldHandle world, RegionHandle region, double radius, double blend);
        [DllImport(Library)] public static extern int landform_edits_path(EditsHandle edits, ref Vector points, UIntPtr count, double width, double blend);
        [DllImport(Library)] public static extern int landform_edits_stamp(EditsHandle edits, ref float heights, UIntPtr columns, UIntPtr rows, Point center, double width, double depth, double angle, double blend);
        [DllImport(Library)] public static extern int landform_edits_paint(EditsHandle edits, RegionHandle region, byte[] band, double blend);
        [DllImport(Library)] public static extern int landform_edits_clear(EditsHandle edits, RegionHandle region, byte[] kind, double blend);
        [DllImport(Library)] public static extern int landform_edits_remove(EditsHandle edits, ulong id, Point at);
        [DllImport(Library)] public static extern ChunkOptions landform_chunk_options();
        [DllImport(Library)] public static extern int landform_chunker_new(WorldHandle world, ref ChunkOptions options, out ChunkerHandle chunker);
        [DllImport(Library)] public static extern int landform_chunk_new(ChunkerHandle chunker, ChunkId id, out ChunkHandle chunk);
        [DllImport(Library)] public static extern int landform_chunk_info(ChunkHandle chunk, out ChunkInfo info);
        [DllImport(Library)] public static extern int landform_chunk_floats(ChunkHandle chunk, Floats which, ref float buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_chunk_integers(ChunkHandle chunk, Integers which, ref int buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_chunk_instances(ChunkHandle chunk, [Out] Instance[] buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern StreamOptions landform_stream_options();
        [DllImport(Library)] public static extern int landform_streamer_new(ChunkerHandle chunker, ref StreamOptions options, out StreamerHandle streamer);
        [DllImport(Library)] public static extern int landform_streamer_update(StreamerHandle streamer, ref Vector cameras, UIntPtr count);
        [DllImport(Library)] public static extern int landform_streamer_next(StreamerHandle streamer, out Change change);
        [DllImport(Library)] public static extern int landform_streamer_set_world(StreamerHandle streamer, WorldHandle world);
        [DllImport(Library)] public static extern void landform_world_free(IntPtr handle);
        [DllImport(Library)] public static extern void landform_region_free(IntPtr handle);
        [DllImport(Library)] public static extern void landform_edits_free(IntPtr handle);
        [DllImport(Library)] public static extern void landform_chunker_free(IntPtr handle);
        [DllImport(Library)] public static extern void landform_chunk_free(IntPtr handle);
        [DllImport(Library)] public static extern void landform_streamer_free(IntPtr handle);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct Change
    {
        public const uint Settled = 1, Remove = 2, Add = 3;

        public ChunkId Id;
        public IntPtr Chunk;
        public uint Kind;
    }
}
