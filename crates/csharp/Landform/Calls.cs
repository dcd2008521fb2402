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

        /// <summary>The list of a call that was given no room. The library has kept it, so nothing is asked twice.</summary>
        public static T[] Take<T>(int status, UIntPtr count) where T : struct
        {
            var items = new T[Count(status, count)];
            if (items.Length == 0) return items;
            var pinned = GCHandle.Alloc(items, GCHandleType.Pinned);
            int taken = Native.landform_take_list(pinned.AddrOfPinnedObject(), new UIntPtr((ulong)items.Length * (ulong)Marshal.SizeOf<T>()));
            pinned.Free();
            Check(taken);
            return items;
        }

        /// <summary>A copy of a list that a record points to.</summary>
        public static T[] Copy<T>(IntPtr first, UIntPtr count) where T : struct
        {
            var bytes = new byte[checked((int)count * Marshal.SizeOf<T>())];
            Marshal.Copy(first, bytes, 0, bytes.Length);
            return MemoryMarshal.Cast<byte, T>(new ReadOnlySpan<byte>(bytes)).ToArray();
        }

        /// <summary>The texts of a list of characters, in which each ends in NUL.</summary>
        public static string[] Texts(byte[] bytes) =>
            bytes.Length == 0 ? Array.Empty<string>() : Encoding.UTF8.GetString(bytes, 0, bytes.Length - 1).Split('\0');

        public static UIntPtr Size(int count)
        {
            if (count < 0) throw new ArgumentOutOfRangeException(nameof(count), count, "A count cannot be negative.");
            return (UIntPtr)count;
        }

        public static ref T First<T>(ReadOnlySpan<T> items) => ref MemoryMarshal.GetReference(items);

        public static byte[] Text(string text) => text == null ? null : Encoding.UTF8.GetBytes(WithoutNul(text) + "\0");

        public static string WithoutNul(string text)
        {
            if (text != null && text.Contains('\0')) throw new ArgumentException("Text cannot hold NUL.", nameof(text));
            return text;
        }
    }

    /// <summary>Some texts in native memory, for as long as one call lasts.</summary>
    internal sealed class NativeTexts : IDisposable
    {
        public NativeTexts(string[] texts)
        {
            Pointers = Array.ConvertAll(Array.ConvertAll(texts ?? Array.Empty<string>(), Calls.WithoutNul), Marshal.StringToCoTaskMemUTF8);
        }

        public IntPtr[] Pointers { get; }

        public UIntPtr Count => Calls.Size(Pointers.Length);

        public void Dispose() => Array.ForEach(Pointers, Marshal.FreeCoTaskMem);
    }
}
