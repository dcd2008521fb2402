// Plain values, laid out as in landform.h.

using System;
using System.Runtime.InteropServices;

namespace Landform
{
    /// <summary>A place on the map.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Point
    {
        /// <summary>Metres east, and south.</summary>
        public double X, Z;

        /// <summary>Makes a value from its components.</summary>
        public Point(double x, double z) { X = x; Z = z; }
    }

    /// <summary>A place or a direction. The sea is at height 0.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Vector
    {
        /// <summary>Metres east, up and south.</summary>
        public double X, Y, Z;

        /// <summary>Makes a value from its components.</summary>
        public Vector(double x, double y, double z) { X = x; Y = y; Z = z; }
    }

    /// <summary>A rectangle.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Area
    {
        /// <summary>The north-west corner, and the south-east one.</summary>
        public Point From, To;

        /// <summary>Makes a value from its components.</summary>
        public Area(Point from, Point to) { From = from; To = to; }
    }

    /// <summary>A place that a streamer keeps chunks around: a camera, a player or a vehicle.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Focus
    {
        /// <summary>The position. Detail falls with the distance from it.</summary>
        public Vector Position;
        /// <summary>Everything within this many metres is covered, up to the streamer's view distance.</summary>
        public double Radius;
        /// <summary>The finest level that this focus asks for.</summary>
        public byte Finest;

        /// <summary>Makes a value from its components.</summary>
        public Focus(Vector position, double radius = double.PositiveInfinity, byte finest = 0) { Position = position; Radius = radius; Finest = finest; }
    }

    /// <summary>A summary of a world.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct WorldInfo
    {
        /// <summary>A hash of everything that determines the world. It is the same on every platform.</summary>
        public ulong Fingerprint;
        /// <summary>The middle of the recipe's map.</summary>
        public Point Center;
        /// <summary>The width of the recipe's map.</summary>
        public double Extent;
        /// <summary>A lower and an upper bound on the world's heights.</summary>
        public float Lowest, Highest;
    }

    /// <summary>Where a ray meets the ground.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Hit
    {
        /// <summary>Metres along the ray.</summary>
        public double Distance;
        /// <summary>The place, and the ground's unit normal there.</summary>
        public Vector Position, Normal;
    }

    /// <summary>A place in the middle of a river.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct RiverPoint
    {
        /// <summary>An id that is the same in every query. The pieces of one river share it.</summary>
        public ulong River;
        /// <summary>The position, where Y is the water's level.</summary>
        public Vector Position;
        /// <summary>The width in metres, and the discharge in cubic metres a second.</summary>
        public float Width, Discharge;
        /// <summary>The index of this point's piece of river within its list, from 0.</summary>
        public int Piece;
        /// <summary>Where that piece ends.</summary>
        public Mouth Mouth;
    }

    /// <summary>What a chunk holds besides its heights.</summary>
    [Flags]
    public enum ChunkParts
    {
        /// <summary>Nothing.</summary>
        None = 0,
        /// <summary>A mesh with skirts, which close the gaps between levels.</summary>
        Mesh = 1,
        /// <summary>Normals.</summary>
        Normals = 2,
        /// <summary>Colours.</summary>
        Colors = 4,
        /// <summary>The heaviest band at each sample.</summary>
        Bands = 8,
        /// <summary>The bands' weights as RGBA8 textures.</summary>
        Splats = 16,
        /// <summary>A mesh of the lakes and rivers.</summary>
        Water = 32,
        /// <summary>The coarser level's surface, to morph from.</summary>
        ParentHeights = 64,
        /// <summary>Far levels come from a quick approximation of the world.</summary>
        Coarse = 128,
        /// <summary>Triangles run clockwise from above, as Godot wants them.</summary>
        Clockwise = 256,
        /// <summary>Tangents, for normal maps.</summary>
        Tangents = 512,
        /// <summary>The mesh has no skirts.</summary>
        NoSkirts = 1024,
    }

    /// <summary>The size of chunks, and what they hold. Start from Default.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ChunkOptions
    {
        /// <summary>The metres between samples at level 0. Each level doubles them.</summary>
        public double Spacing;
        /// <summary>If this is above 0, the mesh leaves samples out while it stays this near to each.</summary>
        public double MaxError;
        /// <summary>The cells along a side: an even number, up to 4096.</summary>
        public int Cells;
        /// <summary>The parts that each chunk has.</summary>
        public ChunkParts With;
        /// <summary>This many of the finest levels have their instances.</summary>
        public int ScatterLevels;

        /// <summary>64 cells of 1 m, with a mesh that has normals and colours.</summary>
        public static ChunkOptions Default => Native.landform_chunk_options();
    }

    /// <summary>Names a chunk. Chunk (0, 0) has its north-west corner at the origin.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ChunkId
    {
        /// <summary>The chunk's column and row, counted east and south in chunks of its level.</summary>
        public long X, Z;
        /// <summary>The level of detail, where 0 is the finest.</summary>
        public byte Level;

        /// <summary>Makes a value from its components.</summary>
        public ChunkId(long x, long z, byte level = 0) { X = x; Z = z; Level = level; }

        /// <inheritdoc/>
        public override int GetHashCode() => (X, Z, Level).GetHashCode();
    }

    /// <summary>Where a chunk lies, and how large it is.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct ChunkInfo
    {
        /// <summary>The chunk's id.</summary>
        public ChunkId Id;
        /// <summary>The chunk's north-west corner.</summary>
        public Point Origin;
        /// <summary>The metres between the chunk's samples.</summary>
        public double Spacing;
        /// <summary>The number of samples along a side.</summary>
        public int Size;
        /// <summary>How many of the chunk's indices make up the surface. The rest are skirts.</summary>
        public int SurfaceIndices;
        /// <summary>The chunk's minimum and maximum height.</summary>
        public float Lowest, Highest;
    }

    /// <summary>A chunk's lists of numbers.</summary>
    public enum Floats
    {
        /// <summary>For each sample, its height.</summary>
        Heights = 0,
        /// <summary>For each sample, the coarser level's height.</summary>
        ParentHeights = 1,
        /// <summary>For each vertex, x, y and z from the chunk's origin.</summary>
        Positions = 2,
        /// <summary>For each vertex, x, y and z.</summary>
        Normals = 3,
        /// <summary>For each vertex, u and v.</summary>
        Uvs = 4,
        /// <summary>For each vertex, red, green, blue and alpha in linear light.</summary>
        Colors = 5,
        /// <summary>For each vertex of the water, x, y and z.</summary>
        WaterPositions = 6,
        /// <summary>For each vertex of the water, the x and z of its direction.</summary>
        WaterFlows = 7,
        /// <summary>For each vertex of the water, its depth.</summary>
        WaterDepths = 8,
        /// <summary>For each vertex of the water, its mean speed in metres a second.</summary>
        WaterSpeeds = 9,
        /// <summary>For each field that was asked for and then each sample, its value.</summary>
        Fields = 10,
        /// <summary>For each vertex, the x, y and z of its tangent, and its handedness as in glTF.</summary>
        Tangents = 11,
    }

    /// <summary>A chunk's lists of whole numbers.</summary>
    public enum Integers
    {
        /// <summary>Three vertices for each triangle.</summary>
        Indices = 100,
        /// <summary>For each vertex, the sample that it stands on.</summary>
        Samples = 101,
        /// <summary>Three vertices for each triangle of the water.</summary>
        WaterIndices = 102,
        /// <summary>For each sample, its heaviest band.</summary>
        Bands = 103,
        /// <summary>For each four bands and then each sample, their weights out of 255, the first in the lowest byte.</summary>
        Splats = 104,
        /// <summary>For each cell, 1 if it is a hole. The list is empty if none is.</summary>
        Holes = 105,
    }

    /// <summary>How far and how finely a streamer covers the world. Start from Default.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct StreamOptions
    {
        /// <summary>Everything within this many metres of a camera is covered.</summary>
        public double ViewDistance;
        /// <summary>A chunk is split when a camera is nearer than this many of its widths.</summary>
        public double Detail;
        /// <summary>If the view needs more, its finest levels are left out.</summary>
        public int MemoryMib;
        /// <summary>If this is above 0, one update adds at most this many chunks.</summary>
        public int MaxAdded;

        /// <summary>The default options.</summary>
        public static StreamOptions Default => Native.landform_stream_options();
    }
}
