// Takes a recipe's file, and prints the hash of its heights that the Rust tests have frozen.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Landform;

internal static class Test
{
    private const string Hills = "World(version: 2, scatter: [(name: \"pïne\", spacing: 12)], height: [Noise(size: 900, range: (20, 200)), Erode(cell: 20)])";

    private static void Expect(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException("It is not so that " + what);
    }

    private static T Thrown<T>(Action act) where T : Exception
    {
        try { act(); } catch (T thrown) { return thrown; }
        throw new InvalidOperationException("There was no " + typeof(T));
    }

    private static ulong Fnv(IEnumerable<ulong> words) =>
        words.SelectMany(word => BitConverter.GetBytes(word)).Aggregate(0xcbf29ce484222325, (hash, next) => (hash ^ next) * 0x100000001b3);

    private static ulong Hash(World world, Point origin, double spacing, int side)
    {
        var heights = new float[side * side];
        world.FillGrid("height", origin, spacing, side, side, heights);
        return Fnv(heights.Select(height => (ulong)BitConverter.ToUInt32(BitConverter.GetBytes(height), 0)));
    }

    private static void MistakesThrow(World world)
    {
        Expect(Thrown<RecipeException>(() => World.FromRon("World(height: [\nNois()])")).Line == 2, "a mistake has its line");
        Thrown<IOException>(() => World.Load("nothing.ron"));
        Thrown<ArgumentException>(() => world.FillGrid("height", new Point(), 1, 2, 2, new float[3]));
        Thrown<ArgumentException>(() => World.Preset(null));
        var gone = world.WithSeed(1).WithCache(System.IO.Path.Combine(System.IO.Path.GetTempPath(), "landform-test-tiles"));
        gone.Dispose();
        Thrown<ObjectDisposedException>(() => gone.HeightAt(0, 0));
    }

    private static void QueriesAgree(World world)
    {
        var slopes = new float[1];
        world.FillPoints("slope", new[] { new Point(5, 7) }, slopes);
        Expect(Math.Abs(Math.Cos(slopes[0] * Math.PI / 180) - world.NormalAt(5, 7).Y) < 1e-5, "the normal has the slope");
        Expect(Math.Abs(world.Raycast(new Vector(5, 900, 7), new Vector(0, -1, 0)).Value.Position.Y - world.HeightAt(5, 7)) < 0.01, "a ray hits");
        Expect(world.Raycast(new Vector(5, 900, 7), new Vector(0, 1, 0)) == null, "a ray misses");
        var river = world.Rivers(new Point(-2000, -2000), new Point(2000, 2000)).Where(point => point.Piece == 1).ToList();
        Expect(river.Count > 1 && river[0].Position.Y >= river.Last().Position.Y && river[0].Width > 0, "a river falls");
        Expect(world.Kinds.Single() == "pïne" && World.Presets.Contains("island"), "names arrive");
    }

    private static int Settle(Streamer streamer, Vector camera, Dictionary<ChunkId, Chunk> scene)
    {
        int count = 0;
        var removed = new List<ChunkId>();
        var added = new List<Chunk>();
        while (!streamer.IsSettled)
        {
            streamer.Update(new[] { camera }, removed, added);
            removed.ForEach(id => Expect(scene.Remove(id), "what goes was there"));
            added.ForEach(chunk => scene.Add(chunk.Info.Id, chunk));
            count += added.Count;
        }
        return count;
    }

    private static void Streams(World world)
    {
        var chunks = new ChunkOptions { Cells = 16, Spacing = 4, ScatterLevels = 1, With = ChunkParts.Mesh };
        var stream = StreamOptions.Default;
        stream.ViewDistance = 500;
        var streamer = new Streamer(new Chunker(world, chunks), stream);
        GC.Collect();
        GC.WaitForPendingFinalizers();
        var scene = new Dictionary<ChunkId, Chunk>();
        var camera = new Vector(1, world.HeightAt(1, 1), 1);
        int all = Settle(streamer, camera, scene);
        var trees = scene[new ChunkId(0, 0)].Instances();
        Expect(trees.Length == world.Scatter(new Point(0, 0), new Point(64, 64)).Length, "a chunk has its trees");

        var edits = new Edits();
        edits.Remove(trees[0]);
        edits.Flatten(Region.Polygon(new[] { new Point(-1, -1), new Point(2, -1), new Point(-1, 2) }), 240);
        streamer.SetWorld(world.WithEdits(new Edits(edits.ToBytes())));
        Expect(Settle(streamer, camera, scene) < all / 4 && edits.Count == 2, "few chunks are replaced");
        var first = scene[new ChunkId(0, 0)];
        Expect(first.Get(Floats.Positions)[1] == 240 && first.Instances().Length == trees.Length - 1, "the edits show");
        Expect(first.Info.SurfaceIndices == 6 * 16 * 16 && first.Get(Integers.Indices).Max() == first.Count(Floats.Positions) / 3 - 1, "the mesh is whole");
    }

    private static void RecipesAreConfinedUnlessToldOtherwise()
    {
        const string Recipe = "World(version: 2, height: [Heightmap(file: \"../outside.r32\", spacing: 9)])";
        Directory.CreateDirectory("inner");
        File.WriteAllBytes("outside.r32", Enumerable.Repeat(7f, 4).SelectMany(height => BitConverter.GetBytes(height)).ToArray());
        File.WriteAllText("inner/w.ron", Recipe);
        Expect(Thrown<RecipeException>(() => World.Load("inner/w.ron")).Message.Contains("its own folder"), "a file is confined");
        Expect(Thrown<RecipeException>(() => World.FromRon(Recipe, "inner")).Message.Contains("its own folder"), "a text is confined");
        Expect(World.Load("inner/w.ron", confineTo: ".").HeightAt(0, 0) == 7, "a file can be given a wider folder");
        Expect(World.FromRon(Recipe, "inner", confineTo: ".").HeightAt(0, 0) == 7, "a text can be given a wider folder");
    }

    private static void RecordsArriveWhole()
    {
        var world = World.FromRon("World(version: 3, sites: [(name: \"village\", spacing: 600)], networks: [(between: \"village\")], height: [Noise(size: 900, range: (20, 40)), Lake(radius: 80, level: 25)])");
        Point from = new Point(-900, -900), to = new Point(900, 900);
        Lake lake = world.Lakes(from, to).Single();
        Expect(lake.Level == 25 && lake.IsTerminal && lake.Outline.Length > 8 && lake.Corners.From.X < -50, "the lake is whole");
        Site site = world.NearestSite(0, 0, 900, "village").Value;
        Expect(world.Sites(from, to).Contains(site) && world.SiteKinds[site.Kind] == "village", "the site is listed");
        Expect(world.Roads(from, to).Any(road => road.Network == 0 && (road.FromSite == site.Id || road.ToSite == site.Id)), "it has a road");
        Expect(world.Nearest(Target.Lake, 300, 0, 900).Value.Y == 25 && world.Nearest(Target.Coast, 0, 0, 900) == null, "the nearest is found");
        Expect(Thrown<ArgumentException>(() => world.FindSite(0, 0, band: "läva")).Message.Contains("läva"), "options arrive");
        Vector bank = world.FindSite(0, 0, waterWithin: 50).Value;
        Point start = new Point(bank.X, bank.Z), goal = new Point(site.Position.X, site.Position.Z);
        Expect(world.FindPath(start, goal).Last().X == goal.X && world.FindPath(start, new Point()) == null, "paths end where they can");
        var search = world.StartPath(start, new Point(), maxDepth: 0.1);
        while (!search.Advance(1000)) { }
        Expect(search.Failure.Barrier == BarrierKind.Water && search.Path == null, "a search says why it failed");
        Expect(world.PlanRoad(new[] { new Point(300, 0), new Point(600, 0) }, width: 3).Width == 3, "a road is planned");
        var values = new float[2];
        string[] channels = { "height", "water_level" };
        world.FillSamples(channels, new[] { new Point() }, values);
        Expect(values[0] == world.HeightAt(0, 0) && values[1] == world.WaterLevelAt(0, 0) && world.BandAt(0, 0) != null, "channels follow each other");
        Expect(world.Fingerprints.Ground == world.WithMemory(64).Fingerprints.Ground && world.TileUsage.Warning == null, "a budget changes nothing");
    }

    private static void EditsArriveInAnyOrder()
    {
        Edits dig = new Edits(), paint = new Edits(), server = new Edits(), client = new Edits();
        dig.Dig(Region.Circle(new Point(), 3), 2);
        dig.SetMovesWater(false);
        paint.Paint(Region.Circle(new Point(), 3), "sand");
        var late = new EditKey { Time = ulong.MaxValue, Author = 7 };
        server.Insert(late, new Edits(paint.ToBytes()));
        server.Insert(new EditKey { Time = 1 }, dig);
        client.InsertAll(server.Within(new Point(), new Point(1, 1)));
        EditInfo[] all = client.Describe();
        Expect(all[0].Kind == EditKind.Raise && all[0].Amount == -2 && !all[0].MovesWater && all[1].Name == "sand" && all[1].Key.Equals(late), "they are in order");
        Expect(client.RemoveKey(late) && !client.RemoveKey(late) && client.Count == 1, "one is removed");
    }

    private static void TheHostRunsJobs()
    {
        var chunks = new ChunkOptions { Cells = 16, Spacing = 4 };
        var streamer = new Streamer(new Chunker(World.FromRon(Hills), chunks, "slope", "height"), StreamOptions.Default, ownJobs: true);
        List<Chunk> added = new List<Chunk>(), all = new List<Chunk>();
        while (!streamer.IsSettled)
        {
            streamer.Update(new[] { new Focus(new Vector(), 50), new Focus(new Vector(900, 0, 0), 50, 2) }, new List<ChunkId>(), added);
            all.AddRange(added);
            streamer.NextJob()?.Run();
        }
        Expect(all.Count > 1 && all[0].Get(Floats.Fields).Skip(17 * 17).SequenceEqual(all[0].Get(Floats.Heights)), "chunks have their fields");
    }

    private static void Main(string[] arguments)
    {
        using (var hills = World.FromRon(Hills))
        {
            MistakesThrow(hills);
            QueriesAgree(hills);
            Streams(hills);
            Expect(hills.Warnings.Length == 0, "a sound recipe has no warnings");
        }
        Expect(World.FromRon("World(height: [], fields: {\"idle\": []})").Warnings.Single().Contains("idle"), "warnings arrive");
        RecipesAreConfinedUnlessToldOtherwise();
        RecordsArriveWhole();
        EditsArriveInAnyOrder();
        TheHostRunsJobs();
        var world = World.Load(arguments[0]);
        var info = world.Info;
        var near = new Point(info.Center.X - info.Extent / 8, info.Center.Z - info.Extent / 8);
        var hashes = new[] { Hash(world, near, info.Extent / 256, 65), Hash(world, new Point(1e9, -1e9), 0.37, 17) };
        Console.WriteLine($"{Fnv(hashes):x16}");
    }
}
