#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Kke
{
    /// <summary>Native copies of the strings and arrays that a definition points to. They last for one call.</summary>
    internal unsafe struct Scratch
    {
        /// <summary>Each block begins with the address of the one before, in enough bytes to align anything.</summary>
        private const int Header = 16;

        private IntPtr _last;

        public T* Take<T>(int count) where T : unmanaged
        {
            if (count == 0)
            {
                return null;
            }
            IntPtr block = Marshal.AllocHGlobal((IntPtr)(Header + ((long)count * sizeof(T))));
            *(IntPtr*)block = _last;
            _last = block;
            return (T*)(block + Header);
        }

        public T* Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            T* copy = Take<T>(items.Length);
            items.CopyTo(new Span<T>(copy, items.Length));
            return copy;
        }

        public byte* Text(string? text)
        {
            if (text == null)
            {
                return null;
            }
            if (text.Contains('\0'))
            {
                throw new ArgumentException("C would end this string at the zero in it.");
            }
            int length = Encoding.UTF8.GetByteCount(text);
            byte* copy = Take<byte>(length + 1);
            copy[Encoding.UTF8.GetBytes(text, new Span<byte>(copy, length))] = 0;
            return copy;
        }

        public void Free()
        {
            while (_last != IntPtr.Zero)
            {
                IntPtr block = _last;
                _last = *(IntPtr*)block;
                Marshal.FreeHGlobal(block);
            }
        }
    }
}
