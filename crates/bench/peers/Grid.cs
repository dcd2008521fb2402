// Reads a recipe from each line, and answers with the seconds that a grid of its heights takes.

using System;
using System.Diagnostics;
using System.Globalization;
using Landform;

internal static class Grid
{
    private const int Side = 2048;

    private static void Main()
    {
        var heights = new float[Side * Side];
        for (string recipe; (recipe = Console.ReadLine()) != null;)
        {
            using (var world = World.FromRon(recipe))
            {
                var watch = Stopwatch.StartNew();
                world.FillGrid("height", new Point(0, 0), 1, Side, Side, heights);
                Console.WriteLine(watch.Elapsed.TotalSeconds.ToString(CultureInfo.InvariantCulture));
            }
        }
    }
}
