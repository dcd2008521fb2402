using System;
using System.Collections.Generic;
using static Landform.Calls;
using static Landform.Native;

namespace Landform
{
    /// <summary>One square of the world. What was not asked for is empty.</summary>
    public sealed partial class Chunk
    {
        internal Chunk(IntPtr owned) : this(new ChunkHandle(owned))
        {
            Check(landform_chunk_info(Handle, out var info));
            Check(landform_chunk_needs_sea_plane(Handle, out byte needsSeaPlane));
            Info = info;
            NeedsSeaPlane = needsSeaPlane != 0;
        }

        /// <summary>The chunk's position and size.</summary>
        public ChunkInfo Info { get; }

        /// <summary>Whether the chunk has sea that is not in its mesh of water, and so needs a plane at height 0.</summary>
        public bool NeedsSeaPlane { get; }

        /// <summary>How many numbers a list has.</summary>
        public int Count(Floats which) => Calls.Count(landform_chunk_floats(Handle, which, ref First(ReadOnlySpan<float>.Empty), UIntPtr.Zero, out var count), count);

        /// <summary>Copies a list into your own memory, and says how many numbers it has.</summary>
        public int CopyTo(Floats which, Span<float> values)
        {
            Check(landform_chunk_floats(Handle, which, ref First<float>(values), Size(values.Length), out var count));
            return (int)count;
        }

        /// <summary>A copy of a list.</summary>
        public float[] Get(Floats which)
        {
            var values = new float[Count(which)];
            CopyTo(which, values);
            return values;
        }

        /// <summary>How many numbers a list has.</summary>
        public int Count(Integers which) => Calls.Count(landform_chunk_integers(Handle, which, ref First(ReadOnlySpan<int>.Empty), UIntPtr.Zero, out var count), count);

        /// <summary>Copies a list into your own memory, and says how many numbers it has.</summary>
        public int CopyTo(Integers which, Span<int> values)
        {
            Check(landform_chunk_integers(Handle, which, ref First<int>(values), Size(values.Length), out var count));
            return (int)count;
        }

        /// <summary>A copy of a list.</summary>
        public int[] Get(Integers which)
        {
            var values = new int[Count(which)];
            CopyTo(which, values);
            return values;
        }

        /// <summary>The trees, rocks and other scatter on the chunk.</summary>
        public Instance[] Instances() =>
            Take<Instance>(landform_chunk_instances(Handle, IntPtr.Zero, UIntPtr.Zero, out var count), count);
    }

    /// <summary>Makes the chunks of one world. Any threads can share it.</summary>
    public sealed partial class Chunker
    {
        /// <summary>Prepares to make chunks, which also have any fields that are named.</summary>
        public Chunker(World world, ChunkOptions options, params string[] fields)
        {
            using (var names = new NativeTexts(fields))
            {
                Check(landform_chunker_new_with_fields(world?.Handle, ref options, names.Pointers, names.Count, out var made));
                Handle = made;
            }
        }

        /// <summary>Makes a chunk.</summary>
        public Chunk Make(ChunkId id)
        {
            Check(landform_chunk_new(Handle, id, out var made));
            return new Chunk(made);
        }
    }

    /// <summary>Hands out chunks around cameras, which it makes in the background.</summary>
    public sealed partial class Streamer
    {
        /// <summary>A streamer of the chunks that a chunker makes. With ownJobs it makes nothing itself, and you run what NextJob gives.</summary>
        public Streamer(Chunker chunker, StreamOptions options, bool ownJobs = false)
        {
            StreamerHandle made;
            Check(ownJobs ? landform_streamer_new_with_own_jobs(chunker?.Handle, ref options, out made) : landform_streamer_new(chunker?.Handle, ref options, out made));
            Handle = made;
        }

        /// <summary>
        /// Call this once a frame. It refills both lists. Take the removed chunks away first, and there is
        /// never a hole or an overlap. The added ones are yours to dispose of.
        /// </summary>
        public void Update(ReadOnlySpan<Vector> cameras, List<ChunkId> removed, List<Chunk> added) =>
            TakeChanges(landform_streamer_update(Handle, ref First(cameras), Size(cameras.Length)), removed, added);

        /// <summary>As for cameras, with places that each have their own radius and detail.</summary>
        public void Update(ReadOnlySpan<Focus> foci, List<ChunkId> removed, List<Chunk> added) =>
            TakeChanges(landform_streamer_update_foci(Handle, ref First(foci), Size(foci.Length)), removed, added);

        private void TakeChanges(int status, List<ChunkId> removed, List<Chunk> added)
        {
            removed.Clear();
            added.Clear();
            Check(status);
            Change change;
            do
            {
                Check(landform_streamer_next(Handle, out change));
                if (change.Kind == Change.Remove) removed.Add(change.Id);
                if (change.Kind == Change.Add) added.Add(new Chunk(change.Chunk));
            } while (change.Kind >= Change.Remove);
        }
    }
}
