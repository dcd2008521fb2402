// What the library has made, and frees when it is disposed of or collected.

using System;
using Microsoft.Win32.SafeHandles;

namespace Landform
{
    internal sealed class WorldHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public WorldHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.landform_world_free(handle);
            return true;
        }
    }

    internal sealed class RegionHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public RegionHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.landform_region_free(handle);
            return true;
        }
    }

    internal sealed class EditsHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public EditsHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.landform_edits_free(handle);
            return true;
        }
    }

    internal sealed class ChunkerHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public ChunkerHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.landform_chunker_free(handle);
            return true;
        }
    }

    internal sealed class ChunkHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public ChunkHandle() : base(true) { }

        public ChunkHandle(IntPtr owned) : base(true) { SetHandle(owned); }

        protected override bool ReleaseHandle()
        {
            Native.landform_chunk_free(handle);
            return true;
        }
    }

    internal sealed class StreamerHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public StreamerHandle() : base(true) { }

        protected override bool ReleaseHandle()
        {
            Native.landform_streamer_free(handle);
            return true;
        }
    }
}
