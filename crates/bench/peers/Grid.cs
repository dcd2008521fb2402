// Reads a recipe from each line, and answers with the seconds that a grid of its heights takes.
// After a `.`, it is the seconds of some point queries.

using System;
using System.Diagnostics;
using System.Globalization;
using Landform;

internal static class Grid
{
    private const int Side = 2048, Points = 100000;

    private static void Main()
    {
        var heights = new float[Side * Side];
        for (string recipe; (recipe = Console.ReadLine()) != null;)
        {
            using (var world = World.FromRon(recipe.TrimStart('.')))
            {
                var watch = Stopwatch.StartNew();
                for (int x = 0; recipe[0] == '.' && x < Points; x++) world.HeightAt(x, 0);
                if (recipe[0] != '.') world.FillGrid("height", new Point(0, 0), 1, Side, Side, heights);
                Console.WriteLine(watch.Elapsed.TotalSeconds.ToString(CultureInfo.InvariantCulture));
            }
        }
    }
}
