namespace Landform
{
    /// <summary>A search for a path that can be advanced a little at a time.</summary>
    public sealed partial class PathSearch { }

    /// <summary>The work that an area still needs.</summary>
    public sealed partial class Jobs { }

    /// <summary>The making of one tile or one chunk. If it is disposed of before it has run, it is handed out again.</summary>
    public sealed partial class Job { }
}
