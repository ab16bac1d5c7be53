namespace Xge.Build;

/// <summary>Short texts that change when what a build reads does.</summary>
internal static class Stamps
{
    private const long LargestRead = 4 << 20;
    private const ulong EmptyHash = 0xcbf29ce484222325;

    public static string Of(IEnumerable<string> parts) =>
        $"{Hash(System.Text.Encoding.UTF8.GetBytes(string.Join('\0', parts))):x16}";

    /// <summary>By contents, so that a file which is put back unchanged builds nothing. A large one goes by its date.</summary>
    public static string OfFile(string path)
    {
        if (!File.Exists(path))
            return $"{path} is missing";
        try
        {
            using FileStream file = File.OpenRead(path);
            if (file.Length > LargestRead)
                return $"{path} {file.Length} {File.GetLastWriteTimeUtc(file.SafeFileHandle).Ticks}";
            byte[] contents = new byte[file.Length];
            file.ReadExactly(contents);
            return $"{path} {Hash(contents)}";
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return $"{path} is unreadable"; // the build reports it, if it matters
        }
    }

    // FNV-1a. .NET's own hashes would need OpenSSL.
    private static ulong Hash(ReadOnlySpan<byte> bytes)
    {
        ulong hash = EmptyHash;
        foreach (byte each in bytes)
            hash = (hash ^ each) * 0x100000001b3;
        return hash;
    }
}
