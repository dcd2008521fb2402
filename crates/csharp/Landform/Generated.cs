// Generated from crates/flat by its tests. Change that crate, not this file.

using System;
using System.Runtime.InteropServices;
using Microsoft.Win32.SafeHandles;
using static Landform.Calls;
using static Landform.Native;

namespace Landform
{
    /// <summary>Where a piece of a river ends.</summary>
    public enum Mouth
    {
        /// <summary>In the sea.</summary>
        Sea = 0,
        /// <summary>In a lake.</summary>
        Lake = 1,
        /// <summary>On dry land.</summary>
        Border = 2,
        /// <summary>In a larger river.</summary>
        River = 3,
        /// <summary>Beyond the area.</summary>
        Beyond = 4,
    }

    /// <summary>Something to look for.</summary>
    public enum Target
    {
        /// <summary>The centre line of a river, at its water's level.</summary>
        River = 0,
        /// <summary>The shore of a lake.</summary>
        Lake = 1,
        /// <summary>The centre line of a road.</summary>
        Road = 2,
        /// <summary>The shore of the sea.</summary>
        Coast = 3,
        /// <summary>A summit that is the highest within an eighth of the search's radius.</summary>
        Peak = 4,
    }

    /// <summary>What keeps a walker from going on.</summary>
    public enum BarrierKind
    {
        /// <summary>A slope, a ledge or a wall.</summary>
        Steepness = 0,
        /// <summary>Water that is too deep.</summary>
        Water = 1,
        /// <summary>Ground that the walker's field of costs forbids.</summary>
        Cost = 2,
    }

    /// <summary>What an edit does. Each is named after the call that makes it.</summary>
    public enum EditKind
    {
        /// <summary>Its amount is the height.</summary>
        Flatten = 0,
        /// <summary>Its amount is the metres that the ground rises, which are negative if it was dug.</summary>
        Raise = 1,
        /// <summary>Its amount is the radius.</summary>
        Smooth = 2,
        /// <summary>Its amount is the width.</summary>
        Path = 3,
        /// <summary>Its amount is the factor of its heights.</summary>
        Stamp = 4,
        /// <summary>Its name is the band.</summary>
        Paint = 5,
        /// <summary>Its name is any kind of scatter.</summary>
        Clear = 6,
        /// <summary>It takes one instance away.</summary>
        Remove = 7,
        /// <summary>It opens the ground.</summary>
        Hole = 8,
        /// <summary>Its amount is the water's level.</summary>
        Pour = 9,
        /// <summary>It keeps water out.</summary>
        Drain = 10,
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeFingerprints
    {
        public ulong Ground;
        public ulong Water;
        public IntPtr Scatter;
        public UIntPtr ScatterCount;
        public IntPtr Memory;
    }

    /// <summary>Hashes of the parts of a recipe. Store them with a save, to learn what a later patch has changed.</summary>
    public sealed class Fingerprints
    {
        internal Fingerprints(NativeFingerprints raw)
        {
            Ground = raw.Ground;
            Water = raw.Water;
            Scatter = Copy<ulong>(raw.Scatter, raw.ScatterCount);
            landform_memory_free(raw.Memory);
        }

        /// <summary>The hash of the heights, with any pads and roads.</summary>
        public ulong Ground { get; }
        /// <summary>The hash of the sea, the lakes and the rivers.</summary>
        public ulong Water { get; }
        /// <summary>The hash of the places and ids of each kind of scatter.</summary>
        public ulong[] Scatter { get; }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeTileUsage
    {
        public double Mib;
        public ulong Made;
        public ulong Remade;
        public ulong Loaded;
        public IntPtr Warning;
        public IntPtr Memory;
    }

    /// <summary>The memory and the work of a world's simulated tiles.</summary>
    public sealed class TileUsage
    {
        internal TileUsage(NativeTileUsage raw)
        {
            Mib = raw.Mib;
            Made = raw.Made;
            Remade = raw.Remade;
            Loaded = raw.Loaded;
            Warning = Marshal.PtrToStringUTF8(raw.Warning);
            landform_memory_free(raw.Memory);
        }

        /// <summary>The MiB of the tiles that are in memory.</summary>
        public double Mib { get; }
        /// <summary>How many tiles have been made.</summary>
        public ulong Made { get; }
        /// <summary>How many of those had been made before, and were dropped for want of memory.</summary>
        public ulong Remade { get; }
        /// <summary>How many tiles have been read from the cache on disk.</summary>
        public ulong Loaded { get; }
        /// <summary>Advice, if a greater budget of memory would save much time.</summary>
        public string Warning { get; }
    }

    /// <summary>One tree, rock or other thing of the recipe's scatter.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Instance
    {
        /// <summary>An id that is the same in every query and on every machine.</summary>
        public ulong Id;
        /// <summary>The position of the instance's foot in the world.</summary>
        public Vector Position;
        /// <summary>The instance's scale, around 1.</summary>
        public float Scale;
        /// <summary>Rotation in degrees about the y axis.</summary>
        public float Rotation;
        /// <summary>An index into the world's kinds of scatter.</summary>
        public int Kind;
        /// <summary>The index of the instance's variant within its kind.</summary>
        public int Variant;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeRiver
    {
        public ulong Id;
        public IntPtr Points;
        public UIntPtr PointsCount;
        public IntPtr Widths;
        public UIntPtr WidthsCount;
        public IntPtr Discharges;
        public UIntPtr DischargesCount;
        public IntPtr Depths;
        public UIntPtr DepthsCount;
        public IntPtr Speeds;
        public UIntPtr SpeedsCount;
        public Mouth Mouth;
        public IntPtr Memory;
    }

    /// <summary>One piece of a river, from its source down.</summary>
    public sealed class River
    {
        internal River(NativeRiver raw)
        {
            Id = raw.Id;
            Points = Copy<Vector>(raw.Points, raw.PointsCount);
            Widths = Copy<float>(raw.Widths, raw.WidthsCount);
            Discharges = Copy<float>(raw.Discharges, raw.DischargesCount);
            Depths = Copy<float>(raw.Depths, raw.DepthsCount);
            Speeds = Copy<float>(raw.Speeds, raw.SpeedsCount);
            Mouth = raw.Mouth;
            landform_memory_free(raw.Memory);
        }

        /// <summary>The id of the river, which its pieces share. It is the same in every query, anywhere.</summary>
        public ulong Id { get; }
        /// <summary>The centre line, where y is the water's level.</summary>
        public Vector[] Points { get; }
        /// <summary>The width from bank to bank, at each point.</summary>
        public float[] Widths { get; }
        /// <summary>The discharge in cubic metres a second, at each point.</summary>
        public float[] Discharges { get; }
        /// <summary>The depth in the middle, at each point.</summary>
        public float[] Depths { get; }
        /// <summary>The mean speed in metres a second, at each point.</summary>
        public float[] Speeds { get; }
        /// <summary>Where the piece ends.</summary>
        public Mouth Mouth { get; }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeLake
    {
        public float Level;
        public double Area;
        public Point Deepest;
        public Point Outlet;
        public Area Corners;
        public byte IsTerminal;
        public IntPtr Outline;
        public UIntPtr OutlineCount;
        public IntPtr Memory;
    }

    /// <summary>Standing water above the sea.</summary>
    public sealed class Lake
    {
        internal Lake(NativeLake raw)
        {
            Level = raw.Level;
            Area = raw.Area;
            Deepest = raw.Deepest;
            Outlet = raw.Outlet;
            Corners = raw.Corners;
            IsTerminal = raw.IsTerminal != 0;
            Outline = Copy<Point>(raw.Outline, raw.OutlineCount);
            landform_memory_free(raw.Memory);
        }

        /// <summary>The height of the surface.</summary>
        public float Level { get; }
        /// <summary>The area of the surface, in square metres.</summary>
        public double Area { get; }
        /// <summary>The deepest point.</summary>
        public Point Deepest { get; }
        /// <summary>Where the lake overflows, or for a terminal lake the lowest point of its rim.</summary>
        public Point Outlet { get; }
        /// <summary>A rectangle that holds the lake.</summary>
        public Area Corners { get; }
        /// <summary>Whether no river leaves the lake.</summary>
        public bool IsTerminal { get; }
        /// <summary>The outer shore, clockwise on a map. With recipe version 1 it is empty.</summary>
        public Point[] Outline { get; }
    }

    /// <summary>One site of the recipe's sites.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Site
    {
        /// <summary>An id that is the same in every query and on every machine.</summary>
        public ulong Id;
        /// <summary>An index into the world's kinds of site.</summary>
        public int Kind;
        /// <summary>The middle of the pad.</summary>
        public Vector Position;
        /// <summary>The pad's radius.</summary>
        public float Radius;
        /// <summary>The direction that the site faces, in degrees clockwise from north.</summary>
        public float Heading;
        /// <summary>How good the place is for its kind, from 0 to 1.</summary>
        public float Score;
    }

    /// <summary>A gap that a road leaves over water, for a bridge.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Crossing
    {
        /// <summary>Where the road leaves the ground.</summary>
        public Vector Start;
        /// <summary>Where the road rests on the ground again.</summary>
        public Vector End;
        /// <summary>The middle of the water under the gap, where y is its level.</summary>
        public Vector Water;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeRoad
    {
        public IntPtr Points;
        public UIntPtr PointsCount;
        public float Width;
        public IntPtr Crossings;
        public UIntPtr CrossingsCount;
        public int Network;
        public byte HasNetwork;
        public ulong FromSite;
        public byte HasFromSite;
        public ulong ToSite;
        public byte HasToSite;
        public IntPtr Memory;
    }

    /// <summary>A road.</summary>
    public sealed class Road
    {
        internal Road(NativeRoad raw)
        {
            Points = Copy<Vector>(raw.Points, raw.PointsCount);
            Width = raw.Width;
            Crossings = Copy<Crossing>(raw.Crossings, raw.CrossingsCount);
            Network = raw.HasNetwork != 0 ? raw.Network : (int?)null;
            FromSite = raw.HasFromSite != 0 ? raw.FromSite : (ulong?)null;
            ToSite = raw.HasToSite != 0 ? raw.ToSite : (ulong?)null;
            landform_memory_free(raw.Memory);
        }

        /// <summary>The centre line, from start to end.</summary>
        public Vector[] Points { get; }
        /// <summary>The road's width.</summary>
        public float Width { get; }
        /// <summary>The road's crossings of water, in order from its start.</summary>
        public Crossing[] Crossings { get; }
        /// <summary>The index of the road's network in the recipe, if it belongs to one.</summary>
        public int? Network { get; }
        /// <summary>The id of the site at the start of a network's road.</summary>
        public ulong? FromSite { get; }
        /// <summary>The id of the site at the end of a network's road.</summary>
        public ulong? ToSite { get; }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeSiteOptions
    {
        public double Radius;
        public double MaxSlope;
        public double Above;
        public double Within;
        [MarshalAs(UnmanagedType.LPUTF8Str)] public string Band;
        public double WaterWithin;
        public byte HasWaterWithin;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeRoadOptions
    {
        public double Width;
        public double Steepest;
        public double Cut;
        public double Bridge;
        public byte HasBridge;
        public double Radius;
        public byte HasRadius;
        public double Traverse;
        public byte HasTraverse;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeNoPath
    {
        public BarrierKind Barrier;
        public Point At;
        public byte NeedsDetour;
    }

    /// <summary>Why there is no path.</summary>
    public sealed class NoPath
    {
        internal NoPath(NativeNoPath raw)
        {
            Barrier = raw.Barrier;
            At = raw.At;
            NeedsDetour = raw.NeedsDetour != 0;
        }

        /// <summary>What is in the way.</summary>
        public BarrierKind Barrier { get; }
        /// <summary>The end that cannot be stood on, or else the nearest place to the goal that can be reached.</summary>
        public Point At { get; }
        /// <summary>Whether the search came to the limit of the walker's detour, so that a greater one may find a way.</summary>
        public bool NeedsDetour { get; }
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeWalker
    {
        public double Spacing;
        public double MaxSlope;
        public double MaxStep;
        public double MaxDepth;
        public double ClimbCost;
        public double WaterCost;
        public double RoadCost;
        [MarshalAs(UnmanagedType.LPUTF8Str)] public string CostField;
        public double Detour;
    }

    /// <summary>An edit's place in the order. Edits apply by their layers, then their times, and then their authors.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct EditKey
    {
        /// <summary>Higher layers apply after lower ones, such as the players' edits after a quest's.</summary>
        public uint Layer;
        /// <summary>Any count that grows, such as the game's tick.</summary>
        public ulong Time;
        /// <summary>Tells apart the edits of one time, such as those of two players.</summary>
        public uint Author;
    }

    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeEditInfo
    {
        public EditKey Key;
        public EditKind Kind;
        public Area Corners;
        public double Amount;
        public IntPtr Name;
        public double Blend;
        public byte MovesWater;
        public IntPtr Memory;
    }

    /// <summary>What a server needs to know of an edit to accept it.</summary>
    public sealed class EditInfo
    {
        internal EditInfo(NativeEditInfo raw)
        {
            Key = raw.Key;
            Kind = raw.Kind;
            Corners = raw.Corners;
            Amount = raw.Amount;
            Name = Marshal.PtrToStringUTF8(raw.Name);
            Blend = raw.Blend;
            MovesWater = raw.MovesWater != 0;
            landform_memory_free(raw.Memory);
        }

        /// <summary>The edit's place in the order.</summary>
        public EditKey Key { get; }
        /// <summary>What the edit does.</summary>
        public EditKind Kind { get; }
        /// <summary>The rectangle that the edit acts on.</summary>
        public Area Corners { get; }
        /// <summary>The number that its kind describes, or else 0.</summary>
        public double Amount { get; }
        /// <summary>The name that its kind describes.</summary>
        public string Name { get; }
        /// <summary>The metres over which the edit eases out.</summary>
        public double Blend { get; }
        /// <summary>Whether water answers the edit.</summary>
        public bool MovesWater { get; }
    }

    internal sealed class WorldHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public WorldHandle() : base(true) { }

        public WorldHandle(IntPtr owned) : base(true) { SetHandle(owned); }

        protected override bool ReleaseHandle()
        {
            landform_world_free(handle);
            return true;
        }
    }

    public sealed partial class World : IDisposable
    {
        internal World(WorldHandle handle) { Handle = handle; }

        internal WorldHandle Handle { get; }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        /// <summary>The same recipe with another seed.</summary>
        public World WithSeed(ulong seed)
        {
            Check(landform_world_with_seed(Handle, seed, out var raw));
            return new World(raw);
        }

        /// <summary>The same world, which also keeps its simulated tiles in a folder, within about mib MiB. Later runs and other processes then need not simulate that land again.</summary>
        public World WithCache(string folder, uint mib = 4096)
        {
            Check(landform_world_with_cache(Handle, Text(folder), mib, out var raw));
            return new World(raw);
        }

        /// <summary>The same world with another budget of memory for its simulated tiles, which by default is 512 MiB. It starts with no tiles.</summary>
        public World WithMemory(uint mib)
        {
            Check(landform_world_with_memory(Handle, mib, out var raw));
            return new World(raw);
        }

        /// <summary>A quick approximation for far views, whose simulations stop at cells of about this size.</summary>
        public World Coarse(double cell)
        {
            Check(landform_world_coarse(Handle, cell, out var raw));
            return new World(raw);
        }

        /// <summary>The world with these edits in place of any that it had. The two share what was simulated.</summary>
        public World WithEdits(Edits edits)
        {
            Check(landform_world_with_edits(Handle, edits?.Handle, out var raw));
            return new World(raw);
        }

        /// <summary>Separate hashes of the ground, the water and each kind of scatter. A new colour changes none of them.</summary>
        public Fingerprints Fingerprints
        {
            get
            {
                Check(landform_world_fingerprints(Handle, out var raw));
                return new Fingerprints(raw);
            }
        }

        /// <summary>The colours of the world's bands, as "#rrggbb" or "#rrggbbaa".</summary>
        public string[] BandColors
        {
            get
            {
                var items = Take<byte>(landform_world_band_colors(Handle, IntPtr.Zero, UIntPtr.Zero, out var count), count);
                return Texts(items);
            }
        }

        /// <summary>The names of the world's kinds of site, in the order of their indices.</summary>
        public string[] SiteKinds
        {
            get
            {
                var items = Take<byte>(landform_world_site_kinds(Handle, IntPtr.Zero, UIntPtr.Zero, out var count), count);
                return Texts(items);
            }
        }

        /// <summary>Warnings about what the recipe allows but is unlikely to mean. Show them to the recipe's author.</summary>
        public string[] Warnings
        {
            get
            {
                var items = Take<byte>(landform_world_warnings(Handle, IntPtr.Zero, UIntPtr.Zero, out var count), count);
                return Texts(items);
            }
        }

        /// <summary>A message for each band or kind of scatter that saved edits name, but this world lacks.</summary>
        public string[] SkippedEdits
        {
            get
            {
                var items = Take<byte>(landform_world_skipped_edits(Handle, IntPtr.Zero, UIntPtr.Zero, out var count), count);
                return Texts(items);
            }
        }

        /// <summary>The memory and the work of the simulated tiles so far.</summary>
        public TileUsage TileUsage
        {
            get
            {
                Check(landform_world_tile_usage(Handle, out var raw));
                return new TileUsage(raw);
            }
        }

        /// <summary>The height at a place. It is NaN more than 1e10 m from the origin.</summary>
        public float HeightAt(double x, double z)
        {
            Check(landform_height_at(Handle, x, z, out var raw));
            return raw;
        }

        /// <summary>The height at a place, unless that would wait for land to be simulated.</summary>
        public float? TryHeightAt(double x, double z)
        {
            Check(landform_try_height_at(Handle, x, z, out var raw, out var found));
            return found != 0 ? raw : default(float?);
        }

        /// <summary>The ground's unit normal at a place.</summary>
        public Vector NormalAt(double x, double z)
        {
            Check(landform_normal_at(Handle, x, z, out var raw));
            return raw;
        }

        /// <summary>The slope at a place, in degrees.</summary>
        public float SlopeAt(double x, double z)
        {
            Check(landform_slope_at(Handle, x, z, out var raw));
            return raw;
        }

        /// <summary>The level of the sea, the lake or the river at a place, unless it is dry.</summary>
        public float? WaterLevelAt(double x, double z)
        {
            Check(landform_water_level_at(Handle, x, z, out var raw, out var found));
            return found != 0 ? raw : default(float?);
        }

        /// <summary>The name of the band with the greatest weight at a place within the world.</summary>
        public string BandAt(double x, double z)
        {
            var items = Take<byte>(landform_band_at(Handle, x, z, IntPtr.Zero, UIntPtr.Zero, out var count), count);
            return items.Length == 0 ? null : Texts(items)[0];
        }

        /// <summary>Whether an edit has cut a hole at a place.</summary>
        public bool IsHoleAt(double x, double z)
        {
            Check(landform_is_hole_at(Handle, x, z, out var raw));
            return raw != 0;
        }

        /// <summary>The instances from a north-west corner up to, but not on, a south-east one.</summary>
        public Instance[] Scatter(Point from, Point to)
        {
            var items = Take<Instance>(landform_scatter(Handle, from, to, IntPtr.Zero, UIntPtr.Zero, out var count), count);
            return items;
        }

        /// <summary>The instances of one kind, from a north-west corner up to, but not on, a south-east one.</summary>
        public Instance[] ScatterOf(string kind, Point from, Point to)
        {
            var items = Take<Instance>(landform_scatter_of(Handle, Text(kind), from, to, IntPtr.Zero, UIntPtr.Zero, out var count), count);
            return items;
        }

        /// <summary>The pieces of the rivers that lie within an area.</summary>
        public River[] RiverPieces(Point from, Point to)
        {
            var items = Take<NativeRiver>(landform_river_pieces(Handle, from, to, IntPtr.Zero, UIntPtr.Zero, out var count), count);
            return Array.ConvertAll(items, raw => new River(raw));
        }

        /// <summary>The lakes that reach into an area, each of them whole.</summary>
        public Lake[] Lakes(Point from, Point to)
        {
            var items = Take<NativeLake>(landform_lakes(Handle, from, to, IntPtr.Zero, UIntPtr.Zero, out var count), count);
            return Array.ConvertAll(items, raw => new Lake(raw));
        }

        /// <summary>The recipe's sites from a north-west corner up to, but not on, a south-east one. A coarse world lists them as they are planned, which is far quicker.</summary>
        public Site[] Sites(Point from, Point to)
        {
            var items = Take<Site>(landform_sites(Handle, from, to, IntPtr.Zero, UIntPtr.Zero, out var count), count);
            return items;
        }

        /// <summary>The site that is nearest to a place and within some metres of it, of any kind or of the one that is named.</summary>
        public Site? NearestSite(double x, double z, double within, string kind = null)
        {
            Check(landform_nearest_site(Handle, x, z, within, Text(kind), out var raw, out var found));
            return found != 0 ? raw : default(Site?);
        }

        /// <summary>The nearest point of a river, a lake, a road, the coast or a peak, within some metres of a place.</summary>
        public Vector? Nearest(Target target, double x, double z, double within)
        {
            Check(landform_nearest(Handle, target, x, z, within, out var raw, out var found));
            return found != 0 ? raw : default(Vector?);
        }

        /// <summary>A flat, dry place near another: somewhere to spawn a player or to build.</summary>
        /// <remarks>
        /// <para>radius: The radius of the ground that must be flat and dry.</para>
        /// <para>maxSlope: The steepest slope, in degrees.</para>
        /// <para>above: The least height.</para>
        /// <para>within: How far to search.</para>
        /// <para>band: The name of the band that the place must lie on.</para>
        /// <para>waterWithin: The greatest distance to a river, a lake or the sea.</para>
        /// </remarks>
        public Vector? FindSite(double x, double z, double radius = 2.0, double maxSlope = 10.0, double above = 0.5, double within = 2000.0, string band = null, double? waterWithin = null)
        {
            var options = new NativeSiteOptions { Radius = radius, MaxSlope = maxSlope, Above = above, Within = within, Band = WithoutNul(band), WaterWithin = waterWithin ?? 0, HasWaterWithin = (byte)(waterWithin.HasValue ? 1 : 0) };
            Check(landform_find_site(Handle, x, z, ref options, out var raw, out var found));
            return found != 0 ? raw : default(Vector?);
        }

        /// <summary>The roads that pass through an area. Those of the networks are cut up to a kilometre outside it.</summary>
        public Road[] Roads(Point from, Point to)
        {
            var items = Take<NativeRoad>(landform_roads(Handle, from, to, IntPtr.Zero, UIntPtr.Zero, out var count), count);
            return Array.ConvertAll(items, raw => new Road(raw));
        }

        /// <summary>Plans a road through some points, as the step Road would. The ground stays as it is until an edit lays a path there.</summary>
        /// <remarks>
        /// <para>width: The road's width.</para>
        /// <para>steepest: The steepest slope, in degrees.</para>
        /// <para>cut: The depth of cut or embankment beyond which the road looks for another route.</para>
        /// <para>bridge: The longest bridge over the sea or a lake.</para>
        /// <para>radius: The least radius of a bend.</para>
        /// <para>traverse: The extra length of road that is worth building to save one hairpin.</para>
        /// </remarks>
        public Road PlanRoad(ReadOnlySpan<Point> points, double width = 6.0, double steepest = 8.0, double cut = 8.0, double? bridge = null, double? radius = null, double? traverse = null)
        {
            var options = new NativeRoadOptions { Width = width, Steepest = steepest, Cut = cut, Bridge = bridge ?? 0, HasBridge = (byte)(bridge.HasValue ? 1 : 0), Radius = radius ?? 0, HasRadius = (byte)(radius.HasValue ? 1 : 0), Traverse = traverse ?? 0, HasTraverse = (byte)(traverse.HasValue ? 1 : 0) };
            Check(landform_plan_road(Handle, ref First(points), Size(points.Length), ref options, out var raw));
            return new Road(raw);
        }

        /// <summary>A cheap path between two places, as points on the ground or on bridges, if there is one.</summary>
        /// <remarks>
        /// <para>spacing: The spacing of the search's grid. Narrower gaps can be missed.</para>
        /// <para>maxSlope: The steepest ground that can be crossed, in degrees.</para>
        /// <para>maxStep: The highest ledge or wall that can be climbed, on top of that slope.</para>
        /// <para>maxDepth: The deepest water that can be crossed.</para>
        /// <para>climbCost: The extra cost of each metre up or down.</para>
        /// <para>waterCost: The extra cost of each metre through water.</para>
        /// <para>roadCost: The cost of a metre on a road or its bridge, from 0.1 to 1.</para>
        /// <para>costField: A field that gives the extra cost of each metre off the roads. From a million, it cannot be crossed.</para>
        /// <para>detour: How far the path can stray from the rectangle around its ends.</para>
        /// </remarks>
        public Vector[] FindPath(Point from, Point to, double spacing = 4.0, double maxSlope = 35.0, double maxStep = 0.6, double maxDepth = 0.5, double climbCost = 4.0, double waterCost = 4.0, double roadCost = 0.6, string costField = null, double detour = 500.0)
        {
            var walker = new NativeWalker { Spacing = spacing, MaxSlope = maxSlope, MaxStep = maxStep, MaxDepth = maxDepth, ClimbCost = climbCost, WaterCost = waterCost, RoadCost = roadCost, CostField = WithoutNul(costField), Detour = detour };
            var items = Take<Vector>(landform_find_path(Handle, from, to, ref walker, IntPtr.Zero, UIntPtr.Zero, out var count), count);
            return items.Length == 0 ? null : items;
        }

        /// <summary>Starts a search for a path, which a game advances in each frame, and which says why it failed.</summary>
        /// <remarks>
        /// <para>spacing: The spacing of the search's grid. Narrower gaps can be missed.</para>
        /// <para>maxSlope: The steepest ground that can be crossed, in degrees.</para>
        /// <para>maxStep: The highest ledge or wall that can be climbed, on top of that slope.</para>
        /// <para>maxDepth: The deepest water that can be crossed.</para>
        /// <para>climbCost: The extra cost of each metre up or down.</para>
        /// <para>waterCost: The extra cost of each metre through water.</para>
        /// <para>roadCost: The cost of a metre on a road or its bridge, from 0.1 to 1.</para>
        /// <para>costField: A field that gives the extra cost of each metre off the roads. From a million, it cannot be crossed.</para>
        /// <para>detour: How far the path can stray from the rectangle around its ends.</para>
        /// </remarks>
        public PathSearch StartPath(Point from, Point to, double spacing = 4.0, double maxSlope = 35.0, double maxStep = 0.6, double maxDepth = 0.5, double climbCost = 4.0, double waterCost = 4.0, double roadCost = 0.6, string costField = null, double detour = 500.0)
        {
            var walker = new NativeWalker { Spacing = spacing, MaxSlope = maxSlope, MaxStep = maxStep, MaxDepth = maxDepth, ClimbCost = climbCost, WaterCost = waterCost, RoadCost = roadCost, CostField = WithoutNul(costField), Detour = detour };
            Check(landform_start_path(Handle, from, to, ref walker, out var raw));
            return new PathSearch(raw);
        }

        /// <summary>This world's edits, with those that shape an area of up to 512 m merged into one for each layer. The ground moves by at most max_error.</summary>
        public Edits MergeEdits(Point from, Point to, double maxError)
        {
            Check(landform_merge_edits(Handle, from, to, maxError, out var raw));
            return new Edits(raw);
        }

        /// <summary>Simulates an area ahead of time, on all cores, so that no query there waits.</summary>
        public void Prepare(Point from, Point to)
        {
            Check(landform_prepare(Handle, from, to));
        }

        /// <summary>Whether an area can be read with no wait for a simulation.</summary>
        public bool IsReady(Point from, Point to)
        {
            Check(landform_is_ready(Handle, from, to, out var raw));
            return raw != 0;
        }

        /// <summary>The work that an area still needs, for you to run on your own threads or a little in each frame.</summary>
        public Jobs Jobs(Point from, Point to)
        {
            Check(landform_jobs(Handle, from, to, out var raw));
            return new Jobs(raw);
        }
    }

    internal sealed class RegionHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public RegionHandle() : base(true) { }

        public RegionHandle(IntPtr owned) : base(true) { SetHandle(owned); }

        protected override bool ReleaseHandle()
        {
            landform_region_free(handle);
            return true;
        }
    }

    public sealed partial class Region : IDisposable
    {
        internal Region(RegionHandle handle) { Handle = handle; }

        internal RegionHandle Handle { get; }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        /// <summary>A circle.</summary>
        public static Region Circle(Point center, double radius)
        {
            Check(landform_region_circle(center, radius, out var raw));
            return new Region(raw);
        }

        /// <summary>A rectangle of a width and a depth, turned clockwise by some degrees.</summary>
        public static Region Rectangle(Point center, double width, double depth, double angle = 0.0)
        {
            Check(landform_region_rectangle(center, width, depth, angle, out var raw));
            return new Region(raw);
        }

        /// <summary>A polygon of three or more points.</summary>
        public static Region Polygon(ReadOnlySpan<Point> points)
        {
            Check(landform_region_polygon(ref First(points), Size(points.Length), out var raw));
            return new Region(raw);
        }

        /// <summary>A strip along some points, with round ends.</summary>
        public static Region Line(ReadOnlySpan<Point> points, double width)
        {
            Check(landform_region_line(ref First(points), Size(points.Length), width, out var raw));
            return new Region(raw);
        }
    }

    internal sealed class EditsHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public EditsHandle() : base(true) { }

        public EditsHandle(IntPtr owned) : base(true) { SetHandle(owned); }

        protected override bool ReleaseHandle()
        {
            landform_edits_free(handle);
            return true;
        }
    }

    public sealed partial class Edits : IDisposable
    {
        internal Edits(EditsHandle handle) { Handle = handle; }

        internal EditsHandle Handle { get; }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        /// <summary>The edits as bytes, for a file or the network.</summary>
        public byte[] ToBytes()
        {
            var items = Take<byte>(landform_edits_to_bytes(Handle, IntPtr.Zero, UIntPtr.Zero, out var count), count);
            return items;
        }

        /// <summary>The number of edits.</summary>
        public int Count
        {
            get
            {
                Check(landform_edits_count(Handle, out var raw));
                return checked((int)raw);
            }
        }

        /// <summary>Removes the last edit, if there is one.</summary>
        public void Pop()
        {
            Check(landform_edits_pop(Handle));
        }

        /// <summary>Levels a region at a height.</summary>
        public void Flatten(Region region, double height, double blend = 0.0)
        {
            Check(landform_edits_flatten(Handle, region?.Handle, height, blend));
        }

        /// <summary>Raises a region.</summary>
        public void Raise(Region region, double by, double blend = 0.0)
        {
            Check(landform_edits_raise(Handle, region?.Handle, by, blend));
        }

        /// <summary>Lowers a region.</summary>
        public void Dig(Region region, double depth, double blend = 0.0)
        {
            Check(landform_edits_dig(Handle, region?.Handle, depth, blend));
        }

        /// <summary>Evens out a region as it is in a world, over a radius.</summary>
        public void Smooth(World world, Region region, double radius, double blend = 0.0)
        {
            Check(landform_edits_smooth(Handle, world?.Handle, region?.Handle, radius, blend));
        }

        /// <summary>Lays a path through some points, which is level across.</summary>
        public void Path(ReadOnlySpan<Vector> points, double width, double blend = 0.0)
        {
            Check(landform_edits_path(Handle, ref First(points), Size(points.Length), width, blend));
        }

        /// <summary>Paints a region with the band of this name.</summary>
        public void Paint(Region region, string band, double blend = 0.0)
        {
            Check(landform_edits_paint(Handle, region?.Handle, Text(band), blend));
        }

        /// <summary>Takes all scatter from a region, or only the kind that is named.</summary>
        public void Clear(Region region, string kind = null, double blend = 0.0)
        {
            Check(landform_edits_clear(Handle, region?.Handle, Text(kind), blend));
        }

        /// <summary>Cuts a region out of the ground's surface, for a cave or a cellar of the game's own.</summary>
        public void Hole(Region region)
        {
            Check(landform_edits_hole(Handle, region?.Handle));
        }

        /// <summary>Fills a region with water up to a level. Where the ground around it is lower, a bank holds the water.</summary>
        public void Pour(Region region, double level, double blend = 0.0)
        {
            Check(landform_edits_pour(Handle, region?.Handle, level, blend));
        }

        /// <summary>Keeps all water out of a region, but for what is poured later.</summary>
        public void Drain(Region region, double blend = 0.0)
        {
            Check(landform_edits_drain(Handle, region?.Handle, blend));
        }

        /// <summary>Sets whether water answers the last edit, as it does by default.</summary>
        public void SetMovesWater(bool movesWater)
        {
            Check(landform_edits_set_moves_water(Handle, movesWater));
        }

        /// <summary>Adds the edits of another list after these, as for those that a player has sent.</summary>
        public void Append(Edits other)
        {
            Check(landform_edits_append(Handle, other?.Handle));
        }

        /// <summary>Adds the only edit of another list under a key, in place of any that had this key.</summary>
        public void Insert(EditKey key, Edits other)
        {
            Check(landform_edits_insert(Handle, key, other?.Handle));
        }

        /// <summary>Adds the edits of another list under their own keys. Lists can arrive in any order, and give the same world.</summary>
        public void InsertAll(Edits other)
        {
            Check(landform_edits_insert_all(Handle, other?.Handle));
        }

        /// <summary>Removes the edit with a key, and says whether there was one.</summary>
        public bool RemoveKey(EditKey key)
        {
            Check(landform_edits_remove_key(Handle, key, out var raw));
            return raw != 0;
        }

        /// <summary>Removes every edit of a layer.</summary>
        public void RemoveLayer(uint layer)
        {
            Check(landform_edits_remove_layer(Handle, layer));
        }

        /// <summary>The edits that overlap an area, with their keys. With 600 m more on each side, they are all that decide the world in it.</summary>
        public Edits Within(Point from, Point to)
        {
            Check(landform_edits_within(Handle, from, to, out var raw));
            return new Edits(raw);
        }

        /// <summary>A hash of the keys and the edits that overlap an area, for a server and a client to compare.</summary>
        public ulong FingerprintWithin(Point from, Point to)
        {
            Check(landform_edits_fingerprint_within(Handle, from, to, out var raw));
            return raw;
        }

        /// <summary>A description of each edit, in the order in which they apply.</summary>
        public EditInfo[] Describe()
        {
            var items = Take<NativeEditInfo>(landform_edits_describe(Handle, IntPtr.Zero, UIntPtr.Zero, out var count), count);
            return Array.ConvertAll(items, raw => new EditInfo(raw));
        }

        /// <summary>The same edits with no record of the ground that they were saved for, so that any world takes them.</summary>
        public Edits Forced()
        {
            Check(landform_edits_forced(Handle, out var raw));
            return new Edits(raw);
        }
    }

    internal sealed class ChunkerHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public ChunkerHandle() : base(true) { }

        public ChunkerHandle(IntPtr owned) : base(true) { SetHandle(owned); }

        protected override bool ReleaseHandle()
        {
            landform_chunker_free(handle);
            return true;
        }
    }

    public sealed partial class Chunker : IDisposable
    {
        internal Chunker(ChunkerHandle handle) { Handle = handle; }

        internal ChunkerHandle Handle { get; }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();
    }

    internal sealed class StreamerHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public StreamerHandle() : base(true) { }

        public StreamerHandle(IntPtr owned) : base(true) { SetHandle(owned); }

        protected override bool ReleaseHandle()
        {
            landform_streamer_free(handle);
            return true;
        }
    }

    public sealed partial class Streamer : IDisposable
    {
        internal Streamer(StreamerHandle handle) { Handle = handle; }

        internal StreamerHandle Handle { get; }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        /// <summary>Switches to a changed world. Only the chunks that differ are replaced.</summary>
        public void SetWorld(World world)
        {
            Check(landform_streamer_set_world(Handle, world?.Handle));
        }

        /// <summary>Simulates some areas before any more chunks, and keeps them in memory, so that no query there waits. They replace those of an earlier call.</summary>
        public void KeepReady(ReadOnlySpan<Area> areas)
        {
            Check(landform_streamer_keep_ready(Handle, ref First(areas), Size(areas.Length)));
        }

        /// <summary>Whether the last update gave the last chunk for its cameras.</summary>
        public bool IsSettled
        {
            get
            {
                Check(landform_streamer_is_settled(Handle, out var raw));
                return raw != 0;
            }
        }

        /// <summary>A job for your own threads, if there is one now. Ask again whenever one ends, and in the next frame.</summary>
        public Job NextJob()
        {
            Check(landform_streamer_next_job(Handle, out var raw));
            return !raw.IsInvalid ? new Job(raw) : default(Job);
        }
    }

    internal sealed class PathSearchHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public PathSearchHandle() : base(true) { }

        public PathSearchHandle(IntPtr owned) : base(true) { SetHandle(owned); }

        protected override bool ReleaseHandle()
        {
            landform_path_search_free(handle);
            return true;
        }
    }

    public sealed partial class PathSearch : IDisposable
    {
        internal PathSearch(PathSearchHandle handle) { Handle = handle; }

        internal PathSearchHandle Handle { get; }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        /// <summary>Visits up to this many nodes, and says whether the search has ended. On land that is ready, each takes about a microsecond.</summary>
        public bool Advance(int nodes)
        {
            Check(landform_path_search_advance(Handle, Size(nodes), out var raw));
            return raw != 0;
        }

        /// <summary>The path, once the search has found one.</summary>
        public Vector[] Path
        {
            get
            {
                var items = Take<Vector>(landform_path_search_path(Handle, IntPtr.Zero, UIntPtr.Zero, out var count), count);
                return items.Length == 0 ? null : items;
            }
        }

        /// <summary>Why there is no path, once the search has failed.</summary>
        public NoPath Failure
        {
            get
            {
                Check(landform_path_search_failure(Handle, out var raw, out var found));
                return found != 0 ? new NoPath(raw) : default(NoPath);
            }
        }
    }

    internal sealed class JobsHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public JobsHandle() : base(true) { }

        public JobsHandle(IntPtr owned) : base(true) { SetHandle(owned); }

        protected override bool ReleaseHandle()
        {
            landform_jobs_free(handle);
            return true;
        }
    }

    public sealed partial class Jobs : IDisposable
    {
        internal Jobs(JobsHandle handle) { Handle = handle; }

        internal JobsHandle Handle { get; }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        /// <summary>A job that can run now. There is none while all that are left need one that is running, so ask again whenever one ends.</summary>
        public Job NextJob()
        {
            Check(landform_jobs_next_job(Handle, out var raw));
            return !raw.IsInvalid ? new Job(raw) : default(Job);
        }

        /// <summary>Whether every job has run.</summary>
        public bool IsDone
        {
            get
            {
                Check(landform_jobs_is_done(Handle, out var raw));
                return raw != 0;
            }
        }

        /// <summary>The fraction that is done, from 0 to 1.</summary>
        public float Progress
        {
            get
            {
                Check(landform_jobs_progress(Handle, out var raw));
                return raw;
            }
        }

        /// <summary>Hands out no more jobs, and stops those that are running. What is finished stays.</summary>
        public void Cancel()
        {
            Check(landform_jobs_cancel(Handle));
        }
    }

    internal sealed class JobHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public JobHandle() : base(true) { }

        public JobHandle(IntPtr owned) : base(true) { SetHandle(owned); }

        protected override bool ReleaseHandle()
        {
            landform_job_free(handle);
            return true;
        }
    }

    public sealed partial class Job : IDisposable
    {
        internal Job(JobHandle handle) { Handle = handle; }

        internal JobHandle Handle { get; }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();

        /// <summary>Runs the job on this thread. A job that has run, or was cancelled, does nothing.</summary>
        public void Run()
        {
            Check(landform_job_run(Handle));
        }
    }

    internal sealed class ChunkHandle : SafeHandleZeroOrMinusOneIsInvalid
    {
        public ChunkHandle() : base(true) { }

        public ChunkHandle(IntPtr owned) : base(true) { SetHandle(owned); }

        protected override bool ReleaseHandle()
        {
            landform_chunk_free(handle);
            return true;
        }
    }

    public sealed partial class Chunk : IDisposable
    {
        internal Chunk(ChunkHandle handle) { Handle = handle; }

        internal ChunkHandle Handle { get; }

        /// <inheritdoc/>
        public void Dispose() => Handle.Dispose();
    }

    internal static partial class Native
    {
        [DllImport(Library)] public static extern void landform_world_free(IntPtr handle);
        [DllImport(Library)] public static extern int landform_world_with_seed(WorldHandle self, ulong seed, out WorldHandle result);
        [DllImport(Library)] public static extern int landform_world_with_cache(WorldHandle self, byte[] folder, uint mib, out WorldHandle result);
        [DllImport(Library)] public static extern int landform_world_with_memory(WorldHandle self, uint mib, out WorldHandle result);
        [DllImport(Library)] public static extern int landform_world_coarse(WorldHandle self, double cell, out WorldHandle result);
        [DllImport(Library)] public static extern int landform_world_with_edits(WorldHandle self, EditsHandle edits, out WorldHandle result);
        [DllImport(Library)] public static extern int landform_world_fingerprints(WorldHandle self, out NativeFingerprints result);
        [DllImport(Library)] public static extern int landform_world_band_colors(WorldHandle self, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_world_site_kinds(WorldHandle self, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_world_warnings(WorldHandle self, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_world_skipped_edits(WorldHandle self, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_world_tile_usage(WorldHandle self, out NativeTileUsage result);
        [DllImport(Library)] public static extern int landform_height_at(WorldHandle self, double x, double z, out float result);
        [DllImport(Library)] public static extern int landform_try_height_at(WorldHandle self, double x, double z, out float result, out byte found);
        [DllImport(Library)] public static extern int landform_normal_at(WorldHandle self, double x, double z, out Vector result);
        [DllImport(Library)] public static extern int landform_slope_at(WorldHandle self, double x, double z, out float result);
        [DllImport(Library)] public static extern int landform_water_level_at(WorldHandle self, double x, double z, out float result, out byte found);
        [DllImport(Library)] public static extern int landform_band_at(WorldHandle self, double x, double z, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_is_hole_at(WorldHandle self, double x, double z, out byte result);
        [DllImport(Library)] public static extern int landform_scatter(WorldHandle self, Point from, Point to, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_scatter_of(WorldHandle self, byte[] kind, Point from, Point to, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_river_pieces(WorldHandle self, Point from, Point to, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_lakes(WorldHandle self, Point from, Point to, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_sites(WorldHandle self, Point from, Point to, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_nearest_site(WorldHandle self, double x, double z, double within, byte[] kind, out Site result, out byte found);
        [DllImport(Library)] public static extern int landform_nearest(WorldHandle self, Target target, double x, double z, double within, out Vector result, out byte found);
        [DllImport(Library)] public static extern int landform_find_site(WorldHandle self, double x, double z, [In] ref NativeSiteOptions options, out Vector result, out byte found);
        [DllImport(Library)] public static extern int landform_roads(WorldHandle self, Point from, Point to, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_plan_road(WorldHandle self, ref Point points, UIntPtr pointsCount, [In] ref NativeRoadOptions options, out NativeRoad result);
        [DllImport(Library)] public static extern int landform_find_path(WorldHandle self, Point from, Point to, [In] ref NativeWalker walker, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_start_path(WorldHandle self, Point from, Point to, [In] ref NativeWalker walker, out PathSearchHandle result);
        [DllImport(Library)] public static extern int landform_merge_edits(WorldHandle self, Point from, Point to, double maxError, out EditsHandle result);
        [DllImport(Library)] public static extern int landform_prepare(WorldHandle self, Point from, Point to);
        [DllImport(Library)] public static extern int landform_is_ready(WorldHandle self, Point from, Point to, out byte result);
        [DllImport(Library)] public static extern int landform_jobs(WorldHandle self, Point from, Point to, out JobsHandle result);
        [DllImport(Library)] public static extern void landform_region_free(IntPtr handle);
        [DllImport(Library)] public static extern int landform_region_circle(Point center, double radius, out RegionHandle result);
        [DllImport(Library)] public static extern int landform_region_rectangle(Point center, double width, double depth, double angle, out RegionHandle result);
        [DllImport(Library)] public static extern int landform_region_polygon(ref Point points, UIntPtr pointsCount, out RegionHandle result);
        [DllImport(Library)] public static extern int landform_region_line(ref Point points, UIntPtr pointsCount, double width, out RegionHandle result);
        [DllImport(Library)] public static extern void landform_edits_free(IntPtr handle);
        [DllImport(Library)] public static extern int landform_edits_to_bytes(EditsHandle self, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_edits_count(EditsHandle self, out UIntPtr result);
        [DllImport(Library)] public static extern int landform_edits_pop(EditsHandle self);
        [DllImport(Library)] public static extern int landform_edits_flatten(EditsHandle self, RegionHandle region, double height, double blend);
        [DllImport(Library)] public static extern int landform_edits_raise(EditsHandle self, RegionHandle region, double by, double blend);
        [DllImport(Library)] public static extern int landform_edits_dig(EditsHandle self, RegionHandle region, double depth, double blend);
        [DllImport(Library)] public static extern int landform_edits_smooth(EditsHandle self, WorldHandle world, RegionHandle region, double radius, double blend);
        [DllImport(Library)] public static extern int landform_edits_path(EditsHandle self, ref Vector points, UIntPtr pointsCount, double width, double blend);
        [DllImport(Library)] public static extern int landform_edits_paint(EditsHandle self, RegionHandle region, byte[] band, double blend);
        [DllImport(Library)] public static extern int landform_edits_clear(EditsHandle self, RegionHandle region, byte[] kind, double blend);
        [DllImport(Library)] public static extern int landform_edits_hole(EditsHandle self, RegionHandle region);
        [DllImport(Library)] public static extern int landform_edits_pour(EditsHandle self, RegionHandle region, double level, double blend);
        [DllImport(Library)] public static extern int landform_edits_drain(EditsHandle self, RegionHandle region, double blend);
        [DllImport(Library)] public static extern int landform_edits_set_moves_water(EditsHandle self, [MarshalAs(UnmanagedType.U1)] bool movesWater);
        [DllImport(Library)] public static extern int landform_edits_append(EditsHandle self, EditsHandle other);
        [DllImport(Library)] public static extern int landform_edits_insert(EditsHandle self, EditKey key, EditsHandle other);
        [DllImport(Library)] public static extern int landform_edits_insert_all(EditsHandle self, EditsHandle other);
        [DllImport(Library)] public static extern int landform_edits_remove_key(EditsHandle self, EditKey key, out byte result);
        [DllImport(Library)] public static extern int landform_edits_remove_layer(EditsHandle self, uint layer);
        [DllImport(Library)] public static extern int landform_edits_within(EditsHandle self, Point from, Point to, out EditsHandle result);
        [DllImport(Library)] public static extern int landform_edits_fingerprint_within(EditsHandle self, Point from, Point to, out ulong result);
        [DllImport(Library)] public static extern int landform_edits_describe(EditsHandle self, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_edits_forced(EditsHandle self, out EditsHandle result);
        [DllImport(Library)] public static extern void landform_chunker_free(IntPtr handle);
        [DllImport(Library)] public static extern void landform_streamer_free(IntPtr handle);
        [DllImport(Library)] public static extern int landform_streamer_set_world(StreamerHandle self, WorldHandle world);
        [DllImport(Library)] public static extern int landform_streamer_keep_ready(StreamerHandle self, ref Area areas, UIntPtr areasCount);
        [DllImport(Library)] public static extern int landform_streamer_is_settled(StreamerHandle self, out byte result);
        [DllImport(Library)] public static extern int landform_streamer_next_job(StreamerHandle self, out JobHandle result);
        [DllImport(Library)] public static extern void landform_path_search_free(IntPtr handle);
        [DllImport(Library)] public static extern int landform_path_search_advance(PathSearchHandle self, UIntPtr nodes, out byte result);
        [DllImport(Library)] public static extern int landform_path_search_path(PathSearchHandle self, IntPtr buffer, UIntPtr capacity, out UIntPtr count);
        [DllImport(Library)] public static extern int landform_path_search_failure(PathSearchHandle self, out NativeNoPath result, out byte found);
        [DllImport(Library)] public static extern void landform_jobs_free(IntPtr handle);
        [DllImport(Library)] public static extern int landform_jobs_next_job(JobsHandle self, out JobHandle result);
        [DllImport(Library)] public static extern int landform_jobs_is_done(JobsHandle self, out byte result);
        [DllImport(Library)] public static extern int landform_jobs_progress(JobsHandle self, out float result);
        [DllImport(Library)] public static extern int landform_jobs_cancel(JobsHandle self);
        [DllImport(Library)] public static extern void landform_job_free(IntPtr handle);
        [DllImport(Library)] public static extern int landform_job_run(JobHandle self);
        [DllImport(Library)] public static extern void landform_chunk_free(IntPtr handle);
    }
}
