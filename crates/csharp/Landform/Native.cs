// The functions of landform.h that are wrapped by hand. Generated.cs has the rest.

using System;
using System.Runtime.InteropServices;

namespace Landform
{
    internal static partial class Native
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
        [DllImport(Library)] public static extern int landform_world_info(WorldHandle world, out WorldInfo info);
        [DllImport(Library)] public static extern int landform_fill_grid(WorldHandle world, byte[] channel, Point origin, double spacing, UIntPtr columns, UIntPtr rows, ref float buffer, UIntPtr capacity);
        [DllImport(Library)] public static extern int landform_fill_points(WorldHandle world, byte[] channel, ref Point points, UIntPtr count, ref float buffer, UIntPtr capacity);
        [DllImport(Library)] public static extern int landform_raycast(WorldHandle world, Vector origin, Vector direction, double maxDistance, out Hit hit);
        [DllImport(Library)] public static extern int landform_edits_new(out EditsHandle edits);
        [DllImport(Library)] public static extern int landform_edits_from_bytes(ref byte bytes, UIntPtr count, out EditsHandle edits);
        [DllImport(Library)] public static extern int landform_edits_stamp(EditsHandle edits, ref float heights, UIntPtr columns, UIntPtr rows, Point center, double width, double depth, double angle, double blend);
        [DllImport(Library)] public static extern int landform_edits_remove(EditsHandle edits, ulong id, Point at);
        [DllImport(Library)] public static extern ChunkOptions landform_chunk_options();
        [DllImport(Library)] public static extern int landform_chunk_new(ChunkerHandle chunker, ChunkId id, out IntPtr chunk);
        [DllImport(Library)] public static extern int landform_chunk_info(ChunkHandle chunk, out ChunkInfo info);
        [DllImport(Library)] public static extern int landform_chunk_floats(ChunkHandle chunk, Floats which, ref float buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_chunk_integers(ChunkHandle chunk, Integers which, ref int buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern StreamOptions landform_stream_options();
        [DllImport(Library)] public static extern int landform_streamer_new(ChunkerHandle chunker, ref StreamOptions options, out StreamerHandle streamer);
        [DllImport(Library)] public static extern int landform_streamer_update(StreamerHandle streamer, ref Vector cameras, UIntPtr count);
        [DllImport(Library)] public static extern int landform_streamer_next(StreamerHandle streamer, out Change change);
        [DllImport(Library)] public static extern int landform_take_list(IntPtr buffer, UIntPtr bytes);
        [DllImport(Library)] public static extern void landform_memory_free(IntPtr memory);
        [DllImport(Library)] public static extern int landform_names(WorldHandle world, uint which, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_fill_grids(WorldHandle world, IntPtr[] channels, UIntPtr channelsCount, Point origin, double spacing, UIntPtr columns, UIntPtr rows, ref float buffer, UIntPtr capacity);
        [DllImport(Library)] public static extern int landform_fill_samples(WorldHandle world, IntPtr[] channels, UIntPtr channelsCount, ref Point points, UIntPtr count, ref float buffer, UIntPtr capacity);
        [DllImport(Library)] public static extern int landform_rivers(WorldHandle world, Point from, Point to, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_chunker_new_with_fields(WorldHandle world, ref ChunkOptions options, IntPtr[] fields, UIntPtr fieldsCount, out ChunkerHandle chunker);
        [DllImport(Library)] public static extern int landform_chunk_needs_sea_plane(ChunkHandle chunk, out byte result);
        [DllImport(Library)] public static extern int landform_chunk_instances(ChunkHandle chunk, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_streamer_new_with_own_jobs(ChunkerHandle chunker, ref StreamOptions options, out StreamerHandle streamer);
        [DllImport(Library)] public static extern int landform_streamer_update_foci(StreamerHandle streamer, ref Focus foci, UIntPtr count);
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct Change
    {
        public const uint Remove = 2, Add = 3;

        public ChunkId Id;
        public IntPtr Chunk;
        public uint Kind;
    }
}
