#nullable enable
using System;
using System.Text;

namespace Kke
{
    /// <summary>What the generated methods do with a buffer, once they know how many items there are.</summary>
    internal static class Buffers
    {
        /// <summary>Replaces a buffer that is too small, and says so. It doubles, so that it soon stops growing.</summary>
        public static bool Grow<T>(ref T[] buffer, int count)
        {
            buffer ??= Array.Empty<T>();
            if (count <= buffer.Length)
            {
                return false;
            }
            buffer = new T[Math.Max(count, 2 * buffer.Length)];
            return true;
        }

        public static T[] Trim<T>(T[] buffer, int count)
        {
            Array.Resize(ref buffer, count);
            return buffer;
        }

        /// <summary>The count includes C's closing zero.</summary>
        public static string Text(byte[] buffer, int count) => Encoding.UTF8.GetString(buffer, 0, count - 1);

        public static Span<T> Filled<T>(Span<T> buffer, int count) =>
            count <= buffer.Length
                ? buffer[..count]
                : throw new ArgumentException($"There are {count} items, and the span has room for {buffer.Length}.");
    }
}
