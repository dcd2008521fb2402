// Statuses as exceptions, and text and lists on their way to and from C.

using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

namespace Landform
{
    /// <summary>A recipe has mistakes.</summary>
    public sealed class RecipeException : Exception
    {
        internal RecipeException(string message, int line) : base(message) { Line = line; }

        /// <summary>The line of the first, from 1.</summary>
        public int Line { get; }
    }

    internal static class Calls
    {
        private const int Recipe = 1, Unreadable = 2, Argument = 3, ShortBuffer = 4;

        public delegate int Lister<T>(T[] buffer, UIntPtr capacity, out UIntPtr count);

        public static void Check(int status)
        {
            if (status == 0) return;
            var bytes = new byte[(int)Native.landform_error_message(null, UIntPtr.Zero) + 1];
            var message = Encoding.UTF8.GetString(bytes, 0, (int)Native.landform_error_message(bytes, Size(bytes.Length)));
            switch (status)
            {
                case Recipe: throw new RecipeException(message, (int)Native.landform_error_line());
                case Unreadable: throw new IOException(message);
                case Argument: case ShortBuffer: throw new ArgumentException(message);
                default: throw new InvalidOperationException(message);
            }
        }

        /// <summary>The count of a call that was given no room.</summary>
        public static int Count(int status, UIntPtr count)
        {
            if (status != ShortBuffer) Check(status);
            return checked((int)count);
        }

        public static T[] List<T>(Lister<T> list, int guess = 0)
        {
            var items = new T[guess];
            int status = list(items, Size(guess), out var count);
            Array.Resize(ref items, Count(status, count));
            if (status == ShortBuffer) Check(list(items, count, out count));
            return items;
        }

        public static UIntPtr Size(int count)
        {
            if (count < 0) throw new ArgumentOutOfRangeException(nameof(count), count, "A count cannot be negative.");
            return (UIntPtr)count;
        }

        public static ref T First<T>(ReadOnlySpan<T> items) => ref MemoryMarshal.GetReference(items);

        public static byte[] Text(string text)
        {
            if (text == null) return null;
            if (text.Contains('\0')) throw new ArgumentException("Text cannot hold NUL.", nameof(text));
            return Encoding.UTF8.GetBytes(text + "\0");
        }
    }
}
